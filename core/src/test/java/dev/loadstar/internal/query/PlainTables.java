package dev.loadstar.internal.query;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.query.bind.Binder;
import dev.loadstar.internal.query.bind.NamedRows;
import dev.loadstar.internal.query.bind.Tables;
import dev.loadstar.internal.query.rewrite.Extent;
import dev.loadstar.type.Column;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Tables by name, with nothing but their columns. */
public record PlainTables(Map<String, List<Column>> columns) implements Tables {
    /** Types a query, and refuses one that is too large. */
    public Select compile(String text) {
        Select select = Binder.bind(text, this, ZoneOffset.UTC).select();
        Extent.check(select);
        return select;
    }

    @Override
    public NamedRows open(Name table, Collection<String> others, Parts parts) {
        if (!columns.containsKey(table.dotted())) {
            throw new ExpressionMistake(table.offset(), "unknown table");
        }
        String relation = parts.relation();
        List<Expression.Reference> own = Lists.map(
                columns.get(table.dotted()),
                column -> new Expression.Reference(relation, column.name(), column.type()));
        return new NamedRows(
                new Rel.Scan(table.name(), table.name(), own),
                Lists.map(own, column -> NamedRows.Entry.of(column.column(), column)));
    }
}
