package dev.loadstar.internal.graph;

import dev.loadstar.sql.Table;
import java.util.List;

/** One table of the graph, and what it is made from. docs/architecture.md has the steps for a new kind. */
public sealed interface Node permits Staging, Dimension, Hierarchy, Mart, PipelineNode {
    Table table();

    /** The tables that must be up to date before this one is loaded. */
    List<Edge> edges();

    /** Its roles: the dimensions that its rows point at. */
    default List<Lookup> lookups() {
        return List.of();
    }

    default List<Check> checks() {
        return List.of();
    }

    default String tableName() {
        return table().name();
    }

    /** The names of the tables that it has an edge to. */
    default List<String> needs() {
        return edges().stream().map(Edge::table).distinct().toList();
    }

    default boolean pointsAt(Table dimension) {
        return lookups().stream().anyMatch(role -> role.dimension().tableName().equals(dimension.name()));
    }
}
