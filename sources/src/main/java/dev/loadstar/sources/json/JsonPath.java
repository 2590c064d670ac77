package dev.loadstar.sources.json;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.sources.table.TypeInference;
import dev.loadstar.sources.table.TypedCell;
import dev.loadstar.sources.typing.PlainMoments;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A path of keys that occurs in a file, and what has been found there. */
final class JsonPath {
    /** The keys from the row down, joined by underscores. */
    final String name;

    final @Nullable JsonPath parent;
    /** Among its parent's children. */
    final int place;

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

    JsonPath(@Nullable JsonPath parent, String name, boolean unnested, List<String> nulls) {
        this.parent = parent;
        place = parent == null ? 0 : parent.children.size();
        this.name = name;
        this.unnested = unnested;
        tally = new TypeInference(nulls);
    }

    /** The names of the members above it, outermost first. */
    List<String> parents() {
        return parent == null || parent.name.isEmpty()
                ? List.of()
                : Lists.concat(parent.parents(), List.of(parent.name));
    }

    void note(TypedCell cell) {
        tally.add(cell);
        onlyNumbers &= cell.kind() == TypedCell.Kind.NUMBER;
        onlyIsoDates = onlyIsoDates && PlainMoments.beginsWithYear(cell.text());
    }

    /** Takes in what was found at the same path in another piece of the file. */
    void note(JsonPath other) {
        tally.addAll(other.tally);
        holdsArrays |= other.holdsArrays;
        onlyNumbers &= other.onlyNumbers;
        onlyIsoDates &= other.onlyIsoDates;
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
