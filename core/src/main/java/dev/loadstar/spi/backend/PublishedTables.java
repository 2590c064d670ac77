package dev.loadstar.spi.backend;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The star that a transaction publishes.
 *
 * @param tables its dimensions and facts, each after those that it refers to
 * @param renumbered the dimensions whose keys may have had other members until now
 * @param kinds by name, the kind of each of loadstar's tables that may be changed or dropped, control tables apart
 */
public record PublishedTables(List<Table> tables, Set<String> renumbered, Map<String, Table.Kind> kinds) {
    public PublishedTables(List<Table> tables, Set<String> renumbered) {
        this(tables, renumbered, tables.stream().collect(Collectors.toMap(Table::name, Table::kind)));
    }

    public Table table(String name) {
        return tables.stream()
                .filter(table -> table.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    public Optional<Table> fact(String name) {
        return tables.stream()
                .filter(table -> table.kind().isReloaded() && table.name().equals(name))
                .findFirst();
    }

    public List<Table> of(Table.Kind kind) {
        return Lists.filter(tables, table -> table.kind() == kind);
    }
}
