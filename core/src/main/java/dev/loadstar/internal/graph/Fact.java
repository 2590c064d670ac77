package dev.loadstar.internal.graph;

import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;

/** A table of events or measurements that point at members. */
public record Fact(
        Table table,
        Staging source,
        Pipeline pipeline,
        Optional<Grouping> grouping,
        List<Lookup> lookups,
        List<Formula> columns,
        List<Check> checks)
        implements PipelineNode {
    /** The double columns whose last digits may differ between backends. */
    public List<String> inexactColumns() {
        return columns.stream()
                .filter(column -> column.value().type().equals(Type.DOUBLE)
                        && grouping.filter(groups -> groups.isInexact(column.value()))
                                .isPresent())
                .map(Formula::name)
                .toList();
    }
}
