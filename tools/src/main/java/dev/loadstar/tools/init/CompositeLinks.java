package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.spi.source.ListedTable;
import dev.loadstar.tools.init.words.NameKinds;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the references of several columns: those that are declared, and those whose columns have the key's names. */
final class CompositeLinks {
    private static final int MOST_PARTS = 4;

    private final List<StagedTable> tables;
    private final DataProbe probe;
    private final Map<StagedTable, List<StagedColumn>> keys = new LinkedHashMap<>();

    CompositeLinks(List<StagedTable> tables, DataProbe probe) {
        this.tables = tables;
        this.probe = probe;
    }

    /** The references that a database declares between two tables, each with its parts. */
    static List<List<ListedTable.ForeignKey>> declared(StagedTable from, StagedTable to) {
        List<List<ListedTable.ForeignKey>> references = new ArrayList<>();
        for (ListedTable.ForeignKey part : from.source().listed.references()) {
            if (part.table().equalsIgnoreCase(to.source().listed.name())) {
                // A driver may list all first parts before the second ones.
                references.stream()
                        .filter(parts -> parts.size() == part.part() - 1)
                        .findFirst()
                        .ifPresentOrElse(
                                parts -> parts.add(part), () -> references.add(new ArrayList<>(List.of(part))));
            }
        }
        return references;
    }

    List<Link> from(StagedTable from) {
        List<Link> links = new ArrayList<>();
        for (StagedTable to : tables) {
            List<List<ListedTable.ForeignKey>> declared = declared(from, to);
            for (List<ListedTable.ForeignKey> parts : Lists.filter(declared, parts -> parts.size() > 1)) {
                List<String> key = parts.get(0).key().isEmpty()
                        ? to.source().listed.key()
                        : Lists.map(parts, ListedTable.ForeignKey::key);
                confirmed(from, named(from, Lists.map(parts, ListedTable.ForeignKey::column)), to, named(to, key), 0.25)
                        .filter(link -> probe.isKey(to, link.keys()))
                        .ifPresent(links::add);
            }
            if (declared.isEmpty() && !to.equals(from)) {
                byNames(from, to).ifPresent(links::add);
            }
        }
        return links;
    }

    private Optional<Link> byNames(StagedTable from, StagedTable to) {
        List<StagedColumn> key = keys.computeIfAbsent(to, this::key);
        List<StagedColumn> columns = key.stream()
                .flatMap(part -> from.columns().stream()
                        .filter(column -> isSame(from.plainName(column), to.plainName(part), to))
                        .limit(1))
                .toList();
        // Of two tables with one key, neither is the other's list, unless it covers more.
        return confirmed(from, columns, to, key, 0.8)
                .filter(link -> !from.subject().equals(to.subject())
                        && (from.rows() < to.rows() || !probe.isKey(from, columns)));
    }

    private static boolean isSame(String column, String key, StagedTable to) {
        return List.of(Names.loose(key), Names.loose(to.subject() + "_" + key)).contains(Names.loose(column));
    }

    /** The key of a table that has none of one column: as declared, or else its first columns. Empty if there is none. */
    private List<StagedColumn> key(StagedTable table) {
        if (table.rows() < 2 || table.identifier().filter(table::isUnique).isPresent()) {
            return List.of();
        }
        List<StagedColumn> declared = named(table, table.source().listed.key());
        // A table that says nothing besides its key links things, and describes none.
        int telling = Lists.filter(table.columns(), column -> !NameKinds.isHousekeeping(column.name()))
                .size();
        if (!declared.isEmpty()) {
            return declared.size() < telling && probe.isKey(table, declared) ? declared : List.of();
        }
        List<StagedColumn> first = table.columns().stream()
                .limit(Math.min(MOST_PARTS, Math.max(0, telling - 1)))
                .takeWhile(column ->
                        column.canBeKey() && !NameHints.has(column.name(), "year|quarter|month|week|day|period"))
                .toList();
        return IntStream.rangeClosed(2, first.size())
                .mapToObj(size -> first.subList(0, size))
                .filter(parts -> probe.isKey(table, parts))
                .findFirst()
                .orElse(List.of());
    }

    private Optional<Link> confirmed(
            StagedTable from, List<StagedColumn> columns, StagedTable to, List<StagedColumn> key, double share) {
        if (key.size() < 2 || !Lists.map(columns, StagedColumn::type).equals(Lists.map(key, StagedColumn::type))) {
            return Optional.empty();
        }
        Link link = new Link(from, columns, to, key, true);
        long rows = probe.complete(from, columns);
        return Optional.of(link).filter(found -> rows > 0 && rows - probe.orphans(List.of(), found) >= share * rows);
    }

    private static List<StagedColumn> named(StagedTable table, List<String> names) {
        return names.stream().flatMap(name -> table.column(name).stream()).toList();
    }
}
