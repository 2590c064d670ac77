package dev.loadstar.internal.query;

import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A whole query.
 *
 * @param shared the rows that {@link Rel.Shared} names, each after those that it uses. None uses an outer row
 * @param columns the result's, by name
 */
public record Select(Map<String, Rel> shared, Rel rows, Map<String, Expression> columns, Order order) {
    public static Select of(Rel rows, Map<String, Expression> columns) {
        return new Select(Map.of(), rows, columns, Order.NONE);
    }

    /** With one more column, which counts the rows in its order, from 1. The result has no order of its own. */
    public Select numbered(Expression.Reference row) {
        WindowCall number = WindowCall.of(WindowCall.Function.ROW_NUMBER, Over.ordered(List.of(), order.keys()));
        return new Select(
                shared,
                new Rel.Window(rows, Map.of(row, number), order.ties()),
                Maps.concat(columns, Map.of(row.column(), row)),
                Order.NONE);
    }

    /** The same rows in the same order, with other columns. */
    public Select with(Map<String, Expression> others) {
        return new Select(shared, rows, others, order);
    }

    /** Every node, each shared one once. */
    public Stream<Rel> nodes() {
        return Stream.concat(shared.values().stream(), Stream.of(rows)).flatMap(Rels::nodes);
    }

    /** By name, the uses of the shared rows. */
    public Map<String, List<Rel.Shared>> uses() {
        return nodes().filter(Rel.Shared.class::isInstance)
                .map(Rel.Shared.class::cast)
                .collect(Collectors.groupingBy(Rel.Shared::name, LinkedHashMap::new, Collectors.toList()));
    }
}
