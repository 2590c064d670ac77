package dev.loadstar.star;

import dev.loadstar.sql.Table;
import java.util.List;
import java.util.stream.Stream;

/** A model that has no mistakes left. Each dimension comes after those that it points at. */
public record Star(String name, List<Staging> sources, List<Dimension> dimensions, List<Fact> facts) {
    /** The dimensions, then the facts. */
    public List<Table> starTables() {
        return Stream.concat(
                        dimensions.stream().map(Dimension::table),
                        facts.stream().map(Fact::table))
                .toList();
    }

    /** Staging, then the dimensions, then the facts. */
    public List<Table> tables() {
        return Stream.concat(sources.stream().map(Staging::table), starTables().stream())
                .toList();
    }
}
