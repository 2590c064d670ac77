package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.model.Missing;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A table whose rows come through the row pipeline: from an input, through joins and rules, to lookups. */
public sealed interface PipelineNode extends Node permits Dimension.Minted, Fact {
    Pipeline pipeline();

    List<Formula> columns();

    /** What its rows are folded by, if they are. */
    default Optional<Grouping> grouping() {
        return Optional.empty();
    }

    /** Whether a watermarked source gives it all reads of a key, and not only the last. */
    default boolean readsEveryVersion() {
        return false;
    }

    /** All that is computed for a row of its input. */
    default List<Formula> rowFormulas() {
        Pipeline rows = pipeline();
        return Lists.concat(
                Lists.flatMap(rows.joins(), join -> Lists.concat(join.by(), join.keys())),
                rows.key(),
                rows.latest().stream().toList(),
                rows.rules(),
                Lists.flatMap(Lists.filter(lookups(), role -> !role.followsGrouping()), Lookup::formulas),
                grouping().map(Grouping::inputs).orElse(columns()));
    }

    @Override
    default List<Edge> edges() {
        List<Edge> edges = new ArrayList<>();
        if (pipeline().input() instanceof Staging source) {
            edges.add(new Edge(Edge.Kind.READS, source.tableName()));
        }
        pipeline()
                .joins()
                .forEach(join ->
                        edges.add(new Edge(Edge.Kind.JOINS, join.source().tableName())));
        lookups()
                .forEach(role -> edges.add(new Edge(
                        role.missing() == Missing.INFER ? Edge.Kind.INFERS : Edge.Kind.LOOKS_UP,
                        role.dimension().tableName())));
        return edges;
    }
}
