package dev.loadstar.sources.json;

import dev.loadstar.sources.format.ColumnTally;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A path of keys that occurs in a file, and what has been found there. */
final class Member {
    /** The keys from the row down, joined by underscores. */
    final String name;

    final Map<String, Member> children = new LinkedHashMap<>();
    final ColumnTally tally;
    final boolean unnested;
    boolean holdsArrays;

    /** Its place among the fields, or -1. */
    int position = -1;

    Member(String name, boolean unnested, List<String> nulls) {
        this.name = name;
        this.unnested = unnested;
        tally = new ColumnTally(nulls);
    }

    /** The members below this one, each followed by its own. */
    Stream<Member> descendants() {
        return children.values().stream().flatMap(child -> Stream.concat(Stream.of(child), child.descendants()));
    }
}
