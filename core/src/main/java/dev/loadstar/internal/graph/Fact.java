package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table of events or measurements that point at members, or a bridge, whose rows each link two members. */
public record Fact(
        Table table,
        Staging source,
        Pipeline pipeline,
        Optional<Grouping> grouping,
        List<Lookup> lookups,
        List<Formula> columns,
        List<Check> checks)
        implements PipelineNode {
    /** The columns that hold some values of an input row as they are, if it has them all. */
    public static Optional<List<Formula>> storing(List<Formula> columns, List<Formula> values) {
        List<Formula> found = Lists.flatMap(
                values,
                value -> columns.stream()
                        .filter(column -> column.value().equals(Instants.detached(value.value())))
                        .limit(1)
                        .toList());
        return !values.isEmpty() && found.size() == values.size() ? Optional.of(found) : Optional.empty();
    }

    /** A bridge's weight as a part of its member's total. Weights that are all 0 are equal. */
    public static Expression share(Expression weight, Expression total, Expression pairs) {
        return Snippet.compile(
                "case when total = 0 then 1 / pairs else w / total end",
                Map.of("w", weight, "total", total, "pairs", pairs));
    }
}
