package dev.loadstar.internal.graph;

import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A model that has no mistakes left. Each dimension comes after those that it points at.
 *
 * @param renames by table and then by column, the name that the column had before
 */
public record Star(
        String name,
        List<Staging> sources,
        List<Dimension> dimensions,
        List<Fact> facts,
        List<Mart> marts,
        Map<String, Map<String, String>> renames) {
    /** The part of it that has these tables, staging included. It keeps every mart. */
    public Star only(Set<String> tables) {
        return new Star(
                name,
                sources.stream()
                        .filter(source -> tables.contains(source.table().name()))
                        .toList(),
                dimensions.stream()
                        .filter(dimension -> tables.contains(dimension.table().name()))
                        .toList(),
                facts.stream()
                        .filter(fact -> tables.contains(fact.table().name()))
                        .toList(),
                marts,
                renames);
    }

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
