package dev.loadstar.sources.json;

import dev.loadstar.sources.table.TypeInference;
import dev.loadstar.sources.table.TypedCell;
import dev.loadstar.sources.typing.PlainMoments;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A path of keys that occurs in a file, and what has been found there. */
final class JsonPath {
    /** The keys from the row down, joined by underscores. */
    final String name;

    /** The names of the members above it, outermost first. */
    final List<String> parents;

    final Map<String, JsonPath> children = new LinkedHashMap<>();
    final TypeInference tally;
    final boolean unnested;
    boolean holdsArrays;

    /** Whether all of its values are JSON numbers, and whether all begin as ISO dates do. */
    boolean onlyNumbers = true;

    boolean onlyIsoDates = true;

    /** Whether the model declares it as a column, so that an object is out of place. */
    boolean declared;

    /** Its place among the fields, or -1. */
    int position = -1;

    JsonPath(String name, List<String> parents, boolean unnested, List<String> nulls) {
        this.parents = parents;
        this.name = name;
        this.unnested = unnested;
        tally = new TypeInference(nulls);
    }

    void note(TypedCell cell) {
        tally.add(cell);
        onlyNumbers &= cell.kind() == TypedCell.Kind.NUMBER;
        onlyIsoDates = onlyIsoDates && PlainMoments.beginsWithYear(cell.text());
    }

    /** A key that only holds objects or null is not a column itself, unless it is declared or never has members. */
    boolean isColumn() {
        return declared || !tally.isEmpty() || children.isEmpty();
    }

    /** The members below this one, each followed by its own. */
    Stream<JsonPath> descendants() {
        return children.values().stream().flatMap(child -> Stream.concat(Stream.of(child), child.descendants()));
    }
}
