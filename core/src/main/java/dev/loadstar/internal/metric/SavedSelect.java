package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * A saved query's {@code select}, typed.
 *
 * @param reads the tables that it names, or that are behind a flat view that it names
 */
public record SavedSelect(Select select, List<String> reads) {
    public List<Column> columns() {
        return Lists.map(
                select.columns().entrySet(),
                column -> new Column(column.getKey(), column.getValue().type()));
    }

    /** Whether it reads a source or a transform, whose rows are not published with the star's. */
    public boolean readsStaging() {
        return reads.stream()
                .anyMatch(table -> TableNames.kindSuggestedBy(table).equals(Optional.of(Table.Kind.STAGING)));
    }

    /** The query that fills its mart. One that is answered from there keeps the order of its rows in a column. */
    Select stored() {
        Map<String, Expression> columns = new LinkedHashMap<>();
        select.columns().forEach((name, value) -> columns.put(name.toLowerCase(Locale.ROOT), value));
        return keepsOrder()
                ? select.with(columns).numbered(Input.reference(Table.ROW))
                : new Select(select.shared(), select.rows(), columns, Order.NONE);
    }

    private boolean keepsOrder() {
        return readsStaging() && !select.order().keys().isEmpty();
    }

    /** The same answer from its mart. */
    public Select fromMart(Table mart) {
        List<Reference> stored = Lists.map(mart.columns(), Input::reference);
        Iterator<Reference> next = stored.iterator();
        return new Select(
                Map.of(),
                new Rel.Scan(mart.name(), "mart", stored),
                Maps.of(select.columns().keySet(), name -> next.next()),
                new Order(
                        Lists.map(keepsOrder() ? List.of(Input.reference(Table.ROW)) : stored, SortKey::ascending),
                        List.of()));
    }
}
