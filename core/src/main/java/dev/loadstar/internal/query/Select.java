package dev.loadstar.internal.query;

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
