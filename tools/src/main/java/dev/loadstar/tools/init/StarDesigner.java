package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which tables are facts and which dimensions, and how each fact reaches its dimensions. */
final class StarDesigner {
    static final String CALENDAR = "date";

    private static final int DEEPEST_CHAIN = 4;
    private static final int MOST_JOINS = 16;

    private final List<Link> links;
    private final DataProbe probe;
    private final Notes notes;
    private final Map<StagedTable, List<StagedColumn>> keys = new HashMap<>();
    private final Set<StagedTable> reached = new HashSet<>();
    private final Set<String> dimensionNames = new HashSet<>(Set.of(CALENDAR));
    private final Set<String> factNames = new HashSet<>();
    private final Map<String, String> dimensionOfKey = new HashMap<>();
    private final List<DraftTable> dimensions = new ArrayList<>();
    private final List<DraftTable> facts = new ArrayList<>();
    private boolean dated;

    StarDesigner(List<StagedTable> tables, DataProbe probe, Notes notes) {
        this.probe = probe;
        this.notes = notes;
        links = new LinkFinder(tables, probe, notes).find();
        for (StagedTable table : tables) {
            keys.put(table, KeyFinder.of(table, links, probe, notes));
            table.source().key = Lists.map(keyOf(table), StagedColumn::reference);
        }
        tables.stream()
                .filter(table -> isHeader(table) || (linksTo(table).isEmpty() && !isUnusedLookup(table)))
                .forEach(this::fact);
        // What is left is a list that nothing uses, or tables that only refer to each other.
        for (StagedTable table : tables.stream()
                .sorted(Comparator.comparingLong(StagedTable::rows).reversed())
                .toList()) {
            if (reached.contains(table)) {
                continue;
            }
            if (isUnusedLookup(table)) {
                dimension(table, keyOf(table).get(0));
            } else {
                fact(table);
            }
        }
    }

    void write(YamlWriter yaml) {
        if (dated || !dimensions.isEmpty()) {
            yaml.line(0, "\ndimensions:");
        }
        dimensions.forEach(dimension -> dimension.write(yaml));
        if (dated) {
            yaml.comment(1, "A row for each day. It grows by whole years to cover the facts.");
            yaml.line(1, CALENDAR + ":");
            yaml.line(2, "calendar: {}");
        }
        if (!facts.isEmpty()) {
            yaml.line(0, "\nfacts:");
        }
        facts.forEach(fact -> fact.write(yaml));
    }

    private List<StagedColumn> keyOf(StagedTable table) {
        return keys.getOrDefault(table, List.of());
    }

    private List<Link> linksFrom(StagedTable table) {
        return Lists.filter(links, link -> link.from().equals(table));
    }

    private List<Link> linksTo(StagedTable table) {
        return Lists.filter(links, link -> link.to().equals(table));
    }

    /** A plain list with a key, in a schema that has references. It becomes a dimension although no fact uses it. */
    private boolean isUnusedLookup(StagedTable table) {
        return !links.isEmpty()
                && keyOf(table).size() == 1
                && linksFrom(table).isEmpty()
                && table.columns().stream()
                        .noneMatch(column -> column.isMeasure() || column.type().hasDate());
    }

    /** An event that has lines, as an invoice does. It is a fact as well as a dimension. */
    private boolean isHeader(StagedTable table) {
        boolean hasDate =
                table.columns().stream().anyMatch(column -> column.type().hasDate());
        boolean refers = !linksFrom(table).isEmpty();
        boolean hasLines = linksTo(table).stream()
                .anyMatch(link -> link.from().subject().matches(table.subject() + "_(?:line|item|detail).*"));
        return !linksTo(table).isEmpty()
                && (((NameHints.isEvent(table.subject()) || hasLines) && (hasDate || refers))
                        || (refers
                                && table.column(table.subject() + "_date")
                                        .or(() -> table.column("date"))
                                        .isPresent()));
    }

    private void fact(StagedTable table) {
        reached.add(table);
        List<StagedColumn> key = keyOf(table);
        String grain = key.isEmpty() || key.get(0).name().equals("row_id")
                ? "one row for each row of " + table.source().name
                : "one row per " + table.subject().replace('_', ' ');
        DraftTable fact = DraftTable.fact(NameHints.claim(table.subject(), factNames), grain, table);
        facts.add(fact);
        if (key.isEmpty()) {
            fact.comments.add("No key was found, so identical rows count as separate events.");
        }
        Set<StagedColumn> moved = new HashSet<>();
        if (isHeader(table)) {
            if (table.columns().stream().anyMatch(StagedColumn::isMeasure)) {
                fact.comments.add(
                        "Its amounts are here and not on its lines, where a sum would count them again for each line.");
            }
            StagedColumn own = linksTo(table).get(0).key();
            fact.role(table.subject(), dimension(table, own), Optional.of(own.expression()), List.of());
        } else if (linksFrom(table).isEmpty()) {
            new FlatTableSplitter(table, key, probe).groups().forEach(group -> {
                split(fact, table, group);
                moved.addAll(group.columns());
            });
        }
        roles(fact, List.of(), table, "", moved);
        dateFromParts(fact, table);
        table.columns().stream()
                .filter(column -> key.contains(column) || !moved.contains(column))
                .forEach(column -> fact.column(column.name(), column.expression()));
    }

    private void split(DraftTable fact, StagedTable table, FlatTableSplitter.Group group) {
        String name = NameHints.legal(group.name(), "dimension", 40);
        DraftTable dimension = DraftTable.dimension(NameHints.claim(name, dimensionNames), table);
        dimensions.add(dimension);
        dimension.comments.add(group.reason());
        for (StagedColumn column : group.columns()) {
            String stored = dimension.column(column.name(), column.expression());
            if (group.key().equals(Optional.of(column))) {
                dimension.set("key", YamlWriter.value(stored));
                if (column.present() < table.rows()) {
                    dimension.comments.add("Rows without it make no member, and their facts take the unknown one.");
                }
            }
        }
        if (group.key().isEmpty()) {
            dimension.set("junk", "true");
        }
        fact.role(name, dimension.name, group.key().map(StagedColumn::expression), List.of());
    }

    /**
     * Adds the roles of the fact's own table, or of a header at the end of a path of joins.
     *
     * @param moved gains the columns that a role stands for without loss
     */
    private void roles(DraftTable fact, List<Link> path, StagedTable table, String join, Set<StagedColumn> moved) {
        String subject = TableNames.fact(fact.name);
        Map<Link, Long> headers = new LinkedHashMap<>();
        for (Link link : linksFrom(table)) {
            long orphans = probe.orphans(path, link);
            fact.role(
                    roleName(fact, join, link.role()),
                    dimension(link.to(), link.key()),
                    Optional.of(DraftTable.qualified(join, link.column())),
                    broken(subject, orphans, unmatched(link), "`missing: unknown` keeps them, on the unknown member"));
            if (isHeader(link.to())) {
                headers.put(link, orphans);
            } else if (orphans == 0) {
                moved.add(link.column());
            }
        }
        for (StagedColumn date : table.columns()) {
            if (date.type().hasDate() && !moved.contains(date)) {
                dated = true;
                String stem = date.name().replaceFirst("(?:^|_)(?:date|datetime|timestamp|time|ts|dt|at|on)$", "");
                String role = stem.isEmpty()
                        ? CALENDAR
                        : NameHints.legal(stem, "role", 40) + (NameHints.has(stem, "date") ? "" : "_date");
                fact.role(
                        roleName(fact, join, role),
                        CALENDAR,
                        Optional.of(DraftTable.qualified(join, date)),
                        broken(
                                subject,
                                probe.outsideCalendar(path, table, date),
                                table.label(date) + " is outside 1900 to 2100",
                                "`missing: unknown` keeps them, on the unknown day"));
            }
        }
        headers.forEach((link, orphans) -> {
            if (mayJoin(fact, path, link)) {
                List<String> kept = orphans == 0
                        ? List.of()
                        : List.of("`missing: keep` keeps the " + Counts.of(orphans, "row") + " with no match.");
                String header = fact.join(link.role(), join, link, kept);
                roles(fact, extended(path, link), link.to(), header, new HashSet<>());
            }
        });
    }

    private static String roleName(DraftTable fact, String join, String role) {
        return !join.isEmpty() && fact.hasRole(role) ? NameHints.legal(join + "_" + role, "role", 50) : role;
    }

    private void dateFromParts(DraftTable fact, StagedTable table) {
        List<StagedColumn> parts = Stream.of("year", "month", "day")
                .flatMap(part -> table.column(part).stream())
                .filter(part -> part.type().equals(Type.INTEGER))
                .toList();
        if (parts.size() == 3 && !fact.hasRole(CALENDAR) && probe.makeDates(table, parts)) {
            dated = true;
            String by =
                    parts.stream().map(StagedColumn::expression).collect(Collectors.joining(", ", "make_date(", ")"));
            fact.role(CALENDAR, CALENDAR, Optional.of(by), List.of());
        }
    }

    /** The name of the dimension that has this key, which is drafted when it is first needed. */
    private String dimension(StagedTable table, StagedColumn key) {
        String known = dimensionOfKey.get(table.label(key));
        if (known != null) {
            return known;
        }
        reached.add(table);
        DraftTable dimension = DraftTable.dimension(NameHints.claim(table.subject(), dimensionNames), table);
        dimensionOfKey.put(table.label(key), dimension.name);
        dimensions.add(dimension);
        dimension.set("key", YamlWriter.value(dimension.column(key.name(), key.expression())));
        attributes(table, key).forEach(column -> dimension.column(column.name(), column.expression()));
        if (isHeader(table)) {
            dimension.comments.add("Only what describes it: the facts have its amounts, dates and references.");
        } else {
            flatten(dimension, List.of(), table, "");
        }
        return dimension.name;
    }

    private Stream<StagedColumn> attributes(StagedTable table, StagedColumn key) {
        Set<StagedColumn> references =
                linksFrom(table).stream().map(Link::column).collect(Collectors.toSet());
        boolean header = isHeader(table);
        return table.columns().stream()
                .filter(column -> !column.equals(key))
                .filter(column ->
                        !header || !(column.isMeasure() || column.type().hasDate() || references.contains(column)));
    }

    private void flatten(DraftTable dimension, List<Link> path, StagedTable table, String owner) {
        for (Link link : linksFrom(table)) {
            if (!mayJoin(dimension, path, link)) {
                continue;
            }
            if (dimension.joinCount() == 0) {
                dimension.comments.add("The tables that it looks up are flattened into it.");
            }
            reached.add(link.to());
            String join = dimension.join(
                    link.role(),
                    owner,
                    link,
                    broken(
                            TableNames.dimension(dimension.name),
                            probe.orphans(path, link),
                            unmatched(link),
                            "`missing: keep` keeps them, with NULL in the joined columns"));
            attributes(link.to(), link.key())
                    .forEach(column -> dimension.column(
                            column.name().startsWith(join + "_") ? column.name() : join + "_" + column.name(),
                            DraftTable.qualified(join, column)));
            flatten(dimension, extended(path, link), link.to(), join);
        }
    }

    private static boolean mayJoin(DraftTable draft, List<Link> path, Link link) {
        return link.joinable()
                && path.size() < DEEPEST_CHAIN
                && draft.joinCount() < MOST_JOINS
                && path.stream().noneMatch(earlier -> earlier.from().equals(link.to()));
    }

    private static List<Link> extended(List<Link> path, Link link) {
        return Stream.concat(path.stream(), Stream.of(link)).toList();
    }

    private static String unmatched(Link link) {
        return link.from().label(link.column()) + " is not in " + link.to().label(link.key());
    }

    private List<String> broken(String table, long rows, String what, String remedy) {
        List<String> comments = new ArrayList<>();
        if (rows > 0) {
            notes.warn(comments, table + " has " + Counts.of(rows, "row") + " whose " + what + ". " + remedy + ".");
        }
        return comments;
    }
}
