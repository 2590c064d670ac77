package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.tools.init.words.NameKinds;
import dev.loadstar.tools.init.words.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Drafts each dimension when it is first needed, with its lookups flattened in and its hierarchy. */
final class DimensionDesigner {
    /** A table at the end of a chain of joins, whose last is {@code join}. Its lookups' names start with {@code prefix}. */
    private record Reach(List<Link> path, StagedTable table, String join, String prefix) {}

    private static final int DEEPEST_CHAIN = 4;
    private static final int MOST_JOINS = 16;

    final List<DraftTable> drafted = new ArrayList<>();

    /** The tables that some dimension reads. */
    final Set<StagedTable> reached = new HashSet<>();

    private final Schema schema;
    private final DataProbe probe;
    private final TrialBuilds trials;
    private final Notes notes;
    private final Set<String> names = new HashSet<>(Set.of(StarDesigner.CALENDAR));
    private final Map<String, String> nameOfKey = new HashMap<>();
    private final Set<StagedTable> unfinished = new HashSet<>();

    DimensionDesigner(Schema schema, DataProbe probe, TrialBuilds trials, Notes notes) {
        this.schema = schema;
        this.probe = probe;
        this.trials = trials;
        this.notes = notes;
    }

    /** Makes a dimension of some columns of a flat table, and returns its name. */
    String split(StagedTable table, FlatTableSplitter.Group group) {
        DraftTable dimension = start(NameHints.legal(group.name(), "dimension", 40), table);
        dimension.comments.add(group.reason());
        group.key().ifPresentOrElse(key -> key(dimension, table, List.of(key)), () -> dimension.set("junk", "true"));
        group.columns().stream()
                .filter(column -> !group.key().equals(Optional.of(column)))
                .forEach(column -> dimension.column(column.name(), column.expression()));
        return dimension.name;
    }

    /** The name of the dimension that has this key. */
    String of(StagedTable table, List<StagedColumn> key) {
        String known = nameOfKey.get(table.label(key));
        if (known != null) {
            return known;
        }
        reached.add(table);
        unfinished.add(table);
        DraftTable dimension = start(table.subject(), table);
        nameOfKey.put(table.label(key), dimension.name);
        Optional<Link> parent =
                schema.parentOf(table).filter(link -> link.keys().equals(key));
        parent.ifPresent(link -> hierarchy(dimension, link));
        key(dimension, table, key);
        attributes(table, key).forEach(column -> dimension.column(column.name(), column.expression()));
        if (schema.isHeader(table)) {
            dimension.comments.add("Only what describes it: the facts have its amounts, dates and references.");
        } else if (!schema.leadsOn(table)) {
            flatten(dimension, table);
        }
        unfinished.remove(table);
        return dimension.name;
    }

    private DraftTable start(String name, StagedTable table) {
        DraftTable dimension = DraftTable.dimension(NameHints.claim(name, names), table);
        drafted.add(dimension);
        return dimension;
    }

    private static void key(DraftTable dimension, StagedTable table, List<StagedColumn> key) {
        dimension.set(
                "key", DraftTable.oneOrList(Lists.map(key, part -> dimension.column(part.name(), part.expression()))));
        if (dimension.require(table, key)) {
            dimension.comments.add("Rows without its key make no member, and their facts take the unknown one.");
        }
    }

    private List<StagedColumn> attributes(StagedTable table, List<StagedColumn> key) {
        List<StagedColumn> references = schema.references(table);
        boolean header = schema.isHeader(table);
        return Lists.filter(
                table.columns(),
                column -> !key.contains(column)
                        && !(header && (column.isMeasure() || column.type().hasDate() || references.contains(column))));
    }

    /** Gives the dimension a parent, if a trial build finds that its members make a tree. */
    private void hierarchy(DraftTable dimension, Link link) {
        StagedTable table = link.from();
        List<String> by = new ArrayList<>(link.by(""));
        long orphans = probe.orphans(List.of(), link);
        if (!link.isComposite()) {
            StagedColumn column = link.columns().get(0);
            StagedColumn key = link.keys().get(0);
            if (probe.rowsEqual(table, column, key) > 0) {
                by.set(0, "nullif(" + by.get(0) + ", " + key.expression() + ")");
                dimension.comments.add("A member that is its own parent is a root.");
            }
            for (long none : key.isText() ? List.<Long>of() : List.of(0L, -1L)) {
                long roots = probe.rowsWith(table, column, "=", none);
                if (roots > 0 && probe.rowsWith(table, key, "=", none) == 0) {
                    by.set(0, "nullif(" + by.get(0) + ", " + none + ")");
                    orphans -= roots;
                }
            }
        }
        String lenient = "{by: " + DraftTable.oneOrList(by) + ", missing: unknown}";
        DraftTable trial = DraftTable.dimension(dimension.name, table);
        trial.parent(lenient);
        key(trial, table, link.keys());
        Optional<String> fault = trials.faultOf(table.source(), trial);
        if (fault.isPresent()) {
            notes.warn(
                    dimension.comments,
                    table.label(link.columns()) + " refers to its own table, but is not made its `parent`: "
                            + fault.get());
            return;
        }
        dimension.parent(orphans == 0 ? DraftTable.oneOrList(by) : lenient);
        dimension.comments.addAll(notes.broken(
                TableNames.dimension(dimension.name),
                orphans,
                link.unmatched(),
                "`missing: unknown` makes them roots"));
    }

    /** The nearest lookups come first, so that they get the plain names and the room. */
    private void flatten(DraftTable dimension, StagedTable table) {
        Deque<Reach> reaches = new ArrayDeque<>(List.of(new Reach(List.of(), table, "", "")));
        while (!reaches.isEmpty()) {
            Reach reach = reaches.remove();
            for (Link link : schema.linksFrom(reach.table())) {
                if (!mayJoin(dimension, reach.path(), link) || isFar(reach.path())) {
                    continue;
                }
                if (schema.standsAlone(link.to()) && link.to().rows() > 1 && !unfinished.contains(link.to())) {
                    dimension.role(
                            name(dimension, reach, link),
                            of(link.to(), link.keys()),
                            link.by(reach.join()),
                            broken(dimension, reach, link, "`missing: unknown` keeps them, on the unknown member"));
                } else {
                    reaches.add(join(dimension, reach, link));
                }
            }
        }
    }

    /** The address of the manager of a customer's store says nothing of the customer. */
    private static boolean isFar(List<Link> path) {
        return path.stream().filter(link -> !isPlain(link)).count() > 1;
    }

    private static boolean isPlain(Link link) {
        return link.role().equals(link.to().subject()) && NameKinds.isDescriptive(link.role());
    }

    /** A lookup is named for its whole path, apart from plain steps: {@code country}, but {@code store_country}. */
    private static String name(DraftTable dimension, Reach reach, Link link) {
        String name = reach.prefix() + link.role();
        return NameHints.legal(
                dimension.hasJoin(name) && !reach.join().isEmpty() ? reach.join() + "_" + link.role() : name,
                "join",
                40);
    }

    private Reach join(DraftTable dimension, Reach reach, Link link) {
        if (dimension.joinCount() == 0) {
            dimension.comments.add("The tables that it looks up are flattened into it.");
        }
        StagedTable table = link.to();
        reached.add(table);
        String join = dimension.join(
                name(dimension, reach, link),
                reach.join(),
                link,
                broken(dimension, reach, link, "`missing: keep` keeps them, with NULL in the joined columns"));
        List<StagedColumn> references = schema.references(table);
        for (StagedColumn column : attributes(table, link.keys())) {
            String name = table.plainName(column);
            if (!references.contains(column) && !NameKinds.isHousekeeping(name)) {
                String rest = Words.of(name).matches(Words.of(table.subject()) + "(?:_.*|\\d*)")
                        ? name.replaceFirst("^" + table.subject(), "")
                        : name;
                dimension.column(
                        rest.matches("\\d+") ? join + rest : join + "_" + rest, DraftTable.qualified(join, column));
            }
        }
        boolean plain = isPlain(link) && join.equals(reach.prefix() + link.role());
        return new Reach(Lists.concat(reach.path(), List.of(link)), table, join, plain ? reach.prefix() : join + "_");
    }

    private List<String> broken(DraftTable dimension, Reach reach, Link link, String remedy) {
        return notes.broken(
                TableNames.dimension(dimension.name), probe.orphans(reach.path(), link), link.unmatched(), remedy);
    }

    static boolean mayJoin(DraftTable draft, List<Link> path, Link link) {
        return link.joinable()
                && path.size() < DEEPEST_CHAIN
                && draft.joinCount() < MOST_JOINS
                && path.stream().noneMatch(earlier -> earlier.from().equals(link.to()));
    }
}
