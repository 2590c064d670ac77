package dev.loadstar.shadow;

import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The star that a transaction publishes.
 *
 * @param tables its dimensions and facts, each after those that it refers to
 * @param renumbered the dimensions whose keys may have had other members until now
 */
public record PublishedTables(List<Table> tables, Set<String> renumbered) {
    public static final PublishedTables NONE = new PublishedTables(List.of(), Set.of());

    public Table table(String name) {
        return tables.stream()
                .filter(table -> table.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public Optional<Table> fact(String name) {
        return of(Table.Kind.FACT).stream()
                .filter(fact -> fact.name().equals(name))
                .findFirst();
    }

    public List<Table> of(Table.Kind kind) {
        return tables.stream().filter(table -> table.kind() == kind).toList();
    }
}
