package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.sql.Table;
import dev.loadstar.tools.init.words.NameKinds;
import dev.loadstar.tools.init.words.Words;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Drafts the facts and the bridges, and how each reaches its dimensions. */
final class StarDesigner {
    static final String CALENDAR = "date";

    private static final String ON_UNKNOWN = "`missing: unknown` keeps them, on the unknown member";

    private final Schema schema;
    private final DataProbe probe;
    private final Notes notes;
    private final DimensionDesigner dimensions;
    private final Set<StagedTable> reached = new HashSet<>();
    private final Set<String> factNames = new HashSet<>();
    private final Set<String> bridgeNames = new HashSet<>();
    private final List<DraftTable> facts = new ArrayList<>();
    private final List<DraftTable> bridges = new ArrayList<>();
    private boolean dated;

    StarDesigner(List<StagedTable> staged, DataProbe probe, TrialBuilds trials, Notes notes) {
        this.probe = probe;
        this.notes = notes;
        boolean hasRows = staged.stream().anyMatch(table -> table.rows() > 0);
        List<StagedTable> tables = Lists.filter(staged, table -> table.rows() > 0 || !hasRows);
        Lists.filter(staged, table -> !tables.contains(table)).forEach(table -> leaveOut(table, "no rows"));
        tables.forEach(table -> SubtotalRows.leaveOut(table, probe, notes));
        schema = new Schema(tables, probe, notes);
        dimensions = new DimensionDesigner(schema, probe, trials, notes);
        tables.stream().filter(schema::isFact).forEach(this::fact);
        schema.bridges().forEach(this::bridge);
        // What is left is a list that nothing uses, or tables that only refer to each other.
        tables.stream()
                .sorted(Comparator.comparing(
                                (StagedTable table) -> !schema.linksTo(table).isEmpty())
                        .thenComparingLong(table -> -table.rows()))
                .forEachOrdered(this::place);
    }

    private void place(StagedTable table) {
        if (reached.contains(table) || dimensions.reached.contains(table)) {
            return;
        }
        if (facts.isEmpty() || (!schema.isList(table) && table.rows() > 1)) {
            fact(table);
        } else if (table.rows() > 1) {
            dimensions.of(table, schema.keyOf(table));
        } else {
            leaveOut(table, "only one row, which tells no facts apart");
        }
    }

    private void leaveOut(StagedTable table, String content) {
        notes.warn(
                table.source().notes,
                table.source().name + " is staged, but left out of the star: it has " + content + ".");
    }

    void write(YamlWriter yaml) {
        if (dated || !dimensions.drafted.isEmpty()) {
            yaml.line(0, "\ndimensions:");
        }
        dimensions.drafted.forEach(dimension -> dimension.write(yaml));
        if (dated) {
            yaml.comment(1, "A row for each day. It grows by whole years to cover the facts.");
            yaml.line(1, CALENDAR + ":");
            yaml.line(2, "calendar: {}");
        }
        if (!bridges.isEmpty()) {
            yaml.line(0, "\nbridges:");
        }
        bridges.forEach(bridge -> bridge.write(yaml));
        if (!facts.isEmpty()) {
            yaml.line(0, "\nfacts:");
        }
        facts.forEach(fact -> fact.write(yaml));
    }

    private void bridge(Schema.Bridge found) {
        StagedTable table = found.table();
        reached.add(table);
        DraftTable bridge = DraftTable.bridge(NameHints.claim(table.subject(), bridgeNames), table);
        bridges.add(bridge);
        bridge.comments.add("It only links two tables, many to many. If its rows are events to count, make it a fact.");
        bridge.require(table, schema.references(table));
        found.weight().ifPresent(weight -> bridge.set("weight", YamlWriter.value(weight.expression())));
        for (Link side : found.sides()) {
            bridge.role(
                    side.role(),
                    dimensions.of(side.to(), side.keys()),
                    side.by(""),
                    notes.broken(
                            TableNames.of(Table.Kind.BRIDGE, bridge.name),
                            probe.orphans(List.of(), side),
                            side.unmatched(),
                            ON_UNKNOWN));
        }
    }

    private void fact(StagedTable table) {
        reached.add(table);
        List<StagedColumn> key = schema.keyOf(table);
        String grain = key.isEmpty() || key.get(0).name().equals("row_id")
                ? "one row for each row of " + table.source().name
                : "one row per " + table.subject().replace('_', ' ');
        DraftTable fact = DraftTable.fact(NameHints.claim(table.subject(), factNames), grain, table);
        facts.add(fact);
        if (key.isEmpty()) {
            fact.comments.add("No key was found, so identical rows count as separate events.");
        }
        boolean header = schema.isHeader(table);
        if (header && table.columns().stream().anyMatch(StagedColumn::isMeasure)) {
            fact.comments.add(
                    "Its amounts are here and not on its lines, where a sum would count them again for each line.");
        }
        Set<StagedColumn> moved = new HashSet<>();
        if (header || schema.standsAlone(table)) {
            List<StagedColumn> own = schema.parentOf(table)
                    .orElseGet(() -> schema.linksTo(table).get(0))
                    .keys();
            if (table.rows() > 1) {
                fact.role(
                        table.subject(),
                        dimensions.of(table, own),
                        Lists.map(own, StagedColumn::expression),
                        List.of());
            }
        }
        if (!header && schema.linksFrom(table).isEmpty()) {
            List<StagedColumn> staying =
                    Lists.concat(key, schema.parentOf(table).map(Link::columns).orElse(List.of()));
            for (FlatTableSplitter.Group group : new FlatTableSplitter(table, staying, probe).groups()) {
                fact.role(
                        NameHints.legal(group.name(), "dimension", 40),
                        dimensions.split(table, group),
                        group.key().stream().map(StagedColumn::expression).toList(),
                        List.of());
                moved.addAll(group.columns());
            }
        }
        boolean hasDay = roles(fact, List.of(), table, "", moved);
        if (!dateFromParts(fact, table) && !hasDay) {
            dates(fact, List.of(), table, "", column -> !moved.contains(column));
        }
        table.columns().stream()
                .filter(column -> key.contains(column) || !moved.contains(column))
                .forEach(column -> fact.column(column.name(), column.expression()));
    }

    /**
     * Adds the roles of the fact's own table, or of a header at the end of a path of joins, and tells whether one is a date.
     *
     * @param moved gains the columns that a role stands for without loss
     */
    private boolean roles(DraftTable fact, List<Link> path, StagedTable table, String join, Set<StagedColumn> moved) {
        Map<Link, Long> headers = new LinkedHashMap<>();
        for (Link link : linksBeyond(path, table)) {
            long orphans = probe.orphans(path, link);
            if (link.to().rows() > 1) {
                fact.role(
                        roleName(fact, join, link.role()),
                        dimensions.of(link.to(), link.keys()),
                        link.by(join),
                        notes.broken(TableNames.fact(fact.name), orphans, link.unmatched(), ON_UNKNOWN));
            }
            if (schema.leadsOn(link.to())) {
                headers.put(link, orphans);
            } else if (orphans == 0 && link.to().rows() > 1 && !link.isComposite()) {
                moved.addAll(link.columns());
            }
        }
        boolean hasDay =
                dates(fact, path, table, join, column -> !moved.contains(column) && isEventDate(table, column));
        for (Map.Entry<Link, Long> header : headers.entrySet()) {
            Link link = header.getKey();
            List<Link> longer = Lists.concat(path, List.of(link));
            boolean gives = !linksBeyond(longer, link.to()).isEmpty()
                    || link.to().columns().stream().anyMatch(column -> isEventDate(link.to(), column));
            if (gives && DimensionDesigner.mayJoin(fact, path, link)) {
                List<String> kept = header.getValue() == 0
                        ? List.of()
                        : List.of(
                                "`missing: keep` keeps the " + Counts.of(header.getValue(), "row") + " with no match.");
                hasDay |= roles(fact, longer, link.to(), fact.join(link.role(), join, link, kept), new HashSet<>());
            }
        }
        return hasDay;
    }

    /** The table's references, without those that the last join of the path has by its very key, and has a role for. */
    private List<Link> linksBeyond(List<Link> path, StagedTable table) {
        if (path.isEmpty()) {
            return schema.linksFrom(table);
        }
        Link last = path.get(path.size() - 1);
        List<StagedTable> known = Lists.map(schema.linksFrom(last.from()), Link::to);
        return Lists.filter(
                schema.linksFrom(table),
                link -> !(last.keys().containsAll(link.columns()) && known.contains(link.to())));
    }

    /** The day on which a row was last changed serves only a fact that has no other. */
    private static boolean isEventDate(StagedTable table, StagedColumn column) {
        return column.type().hasDate() && !NameKinds.isHousekeeping(table.plainName(column));
    }

    /** Adds a calendar role for each chosen column that has dates, and tells whether there is one. */
    private boolean dates(
            DraftTable fact, List<Link> path, StagedTable table, String join, Predicate<StagedColumn> chosen) {
        List<StagedColumn> dates = Lists.filter(
                table.columns(), column -> column.type().hasDate() && column.present() > 0 && chosen.test(column));
        for (StagedColumn date : dates) {
            dated = true;
            String stem = Words.of(table.plainName(date))
                    .replaceFirst("(?:^|_)(?:date|datetime|timestamp|time|ts|dt|at|on)$", "");
            String role = stem.isEmpty()
                    ? CALENDAR
                    : NameHints.legal(stem, "role", 40) + (NameHints.has(stem, "date") ? "" : "_date");
            fact.role(
                    roleName(fact, join, role),
                    CALENDAR,
                    List.of(DraftTable.qualified(join, date)),
                    notes.broken(
                            TableNames.fact(fact.name),
                            probe.outsideCalendar(path, table, date),
                            table.label(date) + " is outside 1900 to 2100",
                            "`missing: unknown` keeps them, on the unknown day"));
        }
        return !dates.isEmpty();
    }

    private static String roleName(DraftTable fact, String join, String role) {
        return !join.isEmpty() && fact.hasRole(role) ? NameHints.legal(join + "_" + role, "role", 50) : role;
    }

    private boolean dateFromParts(DraftTable fact, StagedTable table) {
        List<StagedColumn> parts = Stream.of("year", "month", "day")
                .flatMap(part -> table.column(part).stream())
                .filter(part -> part.type().equals(Type.INTEGER))
                .toList();
        if (parts.size() < 3 || fact.hasRole(CALENDAR) || !probe.makeDates(table, parts)) {
            return false;
        }
        dated = true;
        String by = parts.stream().map(StagedColumn::expression).collect(Collectors.joining(", ", "make_date(", ")"));
        fact.role(CALENDAR, CALENDAR, List.of(by), List.of());
        return true;
    }
}
