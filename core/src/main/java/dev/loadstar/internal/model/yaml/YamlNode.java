package dev.loadstar.internal.model.yaml;

import dev.loadstar.model.Place;
import java.util.List;
import java.util.Set;

/** A piece of YAML with its place; aliases are already followed. */
sealed interface YamlNode {
    Place place();

    /** A plain scalar is one that is written without quotes, so that YAML gives it a type. */
    record Scalar(String text, Place place, boolean plain, boolean verbatim) implements YamlNode {
        private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

        boolean isNull() {
            return plain && NULLS.contains(text);
        }
    }

    record Sequence(List<YamlNode> items, Place place) implements YamlNode {}

    record Pairs(List<Pair> pairs, Place place) implements YamlNode {}

    record Pair(Scalar key, YamlNode value) {}
}
