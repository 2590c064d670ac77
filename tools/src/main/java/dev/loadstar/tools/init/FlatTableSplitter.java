package dev.loadstar.tools.init;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.tools.init.words.NameKinds;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Splits a flat table into dimensions, by the functional dependencies that hold in every one of its rows. */
final class FlatTableSplitter {
    /** The columns of one dimension. Without a key it has a member for each combination. */
    record Group(String name, Optional<StagedColumn> key, List<StagedColumn> columns, String reason) {}

    /** With fewer repeats of a key than this, a dependency that no name supports may be an accident. */
    private static final int CONVINCING_REPEATS = 20;

    private static final int MOST_LABELS = 1_000;
    private static final int MOST_KEYS_TRIED = 60;

    private final StagedTable table;
    private final DataProbe probe;
    private final List<StagedColumn> free;
    private final List<Group> groups = new ArrayList<>();

    FlatTableSplitter(StagedTable table, List<StagedColumn> key, DataProbe probe) {
        this.table = table;
        this.probe = probe;
        // An order's number stays on its lines, where it serves to count orders.
        free = table.columns().stream()
                .filter(column -> column.present() > 0 && !key.contains(column))
                .filter(column ->
                        !(NameHints.isIdentifier(column.name()) && NameHints.isEvent(NameHints.stem(column.name()))))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    List<Group> groups() {
        keys(column -> NameHints.isIdentifier(column.name())
                        && NameHints.placePrefix(column.name()).isEmpty())
                .forEach(this::entity);
        places();
        keys(this::isLabel).forEach(this::entity);
        for (StagedColumn label : keys(this::isLabel)) {
            if (label.distinct() <= MOST_LABELS && groups.stream().noneMatch(group -> isAbout(label, group.name()))) {
                groups.add(new Group(
                        label.name().replaceFirst("(?<=.)_id$", ""),
                        Optional.of(label),
                        List.of(label),
                        "A label that many rows share."));
            }
        }
        return groups;
    }

    private boolean isLabel(StagedColumn column) {
        return column.isText()
                && column.distinct() * 2 <= column.present()
                && isMostlyFilled(column)
                && !NameHints.has(column.name(), "date|at|on")
                && !NameKinds.isPersonal(column.name());
    }

    private boolean isMostlyFilled(StagedColumn column) {
        return column.present() * 2 >= table.rows();
    }

    /** The finest first, so that a product takes its category with it. */
    private List<StagedColumn> keys(Predicate<StagedColumn> kind) {
        return free.stream()
                .filter(column -> column.canBeKey()
                        && column.distinct() > 1
                        && column.distinct() < column.present()
                        && kind.test(column))
                .sorted(Comparator.comparingLong(StagedColumn::distinct).reversed())
                .limit(MOST_KEYS_TRIED)
                .toList();
    }

    private void entity(StagedColumn key) {
        if (!free.contains(key)) {
            return;
        }
        String stem = NameHints.stem(key.name());
        List<StagedColumn> determined = probe.determined(
                table, key, Lists.filter(free, column -> !column.equals(key) && mayDescribe(column, key, stem)));
        if (determined.isEmpty()) {
            return;
        }
        List<StagedColumn> columns =
                Stream.concat(Stream.of(key), determined.stream()).toList();
        free.removeAll(columns);
        String varying = free.stream()
                .filter(column -> column.isText() && isAbout(column, stem))
                .map(StagedColumn::name)
                .collect(Collectors.joining(", "));
        groups.add(new Group(
                stem.replaceFirst("(?<=.)_name$", ""),
                Optional.of(key),
                columns,
                "In every row, " + key.name() + " determines the other columns here."
                        + (varying.isEmpty() ? "" : " It does not determine " + varying + ".")));
    }

    private boolean mayDescribe(StagedColumn column, StagedColumn key, String stem) {
        if (column.isMeasure() || column.type().hasDate()) {
            return isAbout(column, stem)
                    && !NameKinds.isMoney(column.name())
                    && !NameHints.has(column.name(), "quantity|qty");
        }
        if (isAbout(column, stem)) {
            return true;
        }
        long repeats = key.present() - key.distinct();
        if (column.distinct() < 2 || repeats * 4 < key.distinct()) {
            return false;
        }
        return repeats >= CONVINCING_REPEATS
                || free.stream()
                        .noneMatch(other -> !other.equals(key)
                                && NameHints.isIdentifier(other.name())
                                && isAbout(column, NameHints.stem(other.name())));
    }

    private static boolean isAbout(StagedColumn column, String subject) {
        return column.name().equals(subject) || column.name().startsWith(subject + "_");
    }

    /** Real addresses seldom depend on any one of their parts, not even on the postal code. */
    private void places() {
        Map<String, List<StagedColumn>> places = new LinkedHashMap<>();
        for (StagedColumn column : free) {
            NameHints.placePrefix(column.name())
                    .filter(prefix -> column.isText())
                    .ifPresent(prefix -> places.computeIfAbsent(prefix, unused -> new ArrayList<>())
                            .add(column));
        }
        places.forEach((prefix, columns) -> {
            if (columns.size() > 1
                    && columns.stream().anyMatch(column -> column.distinct() > 1 && isMostlyFilled(column))) {
                free.removeAll(columns);
                groups.add(new Group(
                        prefix + "location", Optional.empty(), columns, "A member for each combination that occurs."));
            }
        });
    }
}
