package dev.loadstar.model;

import java.util.List;
import java.util.Set;

/** A piece of YAML with its place; aliases are already followed. */
sealed interface Node {
    Place place();

    /** A plain scalar is one that is written without quotes, so that YAML gives it a type. */
    record Scalar(String text, Place place, boolean plain, boolean verbatim) implements Node {
        private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

        boolean isNull() {
            return plain && NULLS.contains(text);
        }
    }

    record Sequence(List<Node> items, Place place) implements Node {}

    record Pairs(List<Pair> pairs, Place place) implements Node {}

    record Pair(Scalar key, Node value) {}
}
