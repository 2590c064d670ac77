package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import java.util.List;

/** How a {@link Node} uses the table of another. */
public record Edge(Kind kind, String table) {
    public enum Kind {
        /** Its rows are made from the other's. */
        READS,
        /** Each of its rows takes columns from one row of the other. */
        JOINS,
        /** Its rows hold keys of the other's members. */
        LOOKS_UP,
        /** It looks members up, and adds those that are missing. */
        INFERS
    }

    static List<Edge> reading(List<String> tables) {
        return Lists.map(tables, table -> new Edge(Kind.READS, table));
    }
}
