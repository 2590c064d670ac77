package dev.loadstar.internal.plan.schema;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Hierarchy;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.graph.calendar.CalendarColumns;
import dev.loadstar.internal.plan.schema.SchemaChange.Alter;
import dev.loadstar.internal.plan.step.TableDefinition;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a change of a dimension's shape costs. */
record SchemaLosses(Dimension dimension, Alter change) {
    /** Whether a type is meant to hold the values of another. A number may still be too great, which the rows show. */
    private static boolean widens(Type from, Type to) {
        if (!from.isNumber() || !to.isNumber()) {
            return from.equals(Type.DATE) && to.equals(Type.TIMESTAMP);
        }
        return from.equals(Type.INTEGER)
                || to.equals(Type.DOUBLE)
                || (from.kind() == to.kind() && to.scale() >= from.scale() && to.wholeDigits() >= from.wholeDigits());
    }

    /** The columns that become wider numbers, for which a stored value may yet have too many digits. */
    static List<Column> widenedNumbers(Alter change) {
        return Lists.filter(
                change.retyped(),
                column -> column.type().isNumber()
                        && widens(change.storedAs(column).type(), column.type()));
    }

    /** Whether the stored rows are no longer members of this dimension. */
    boolean voidsMembers() {
        Table before = change.renamed();
        if (dimension instanceof Dimension.Clock) {
            return !change.added().isEmpty() || !change.dropped().isEmpty();
        }
        if (dimension instanceof Dimension.Calendar) {
            return !CalendarColumns.areAmong(before.columnNames());
        }
        return before.naturalKey().isEmpty() != dimension.junk()
                || !Set.copyOf(keyOf(before)).equals(Set.copyOf(keyOf(change.table())))
                || narrowed().anyMatch(column -> keyOf(before).contains(column.name()));
    }

    /** Whether the dimension had history, and has none now. */
    boolean endsHistory() {
        return isVersioned(change.stored()) && !isVersioned(change.table());
    }

    private static boolean isVersioned(Table table) {
        return !table.uniqueKey().equals(table.naturalKey());
    }

    /** Every column of a junk dimension is part of its key. */
    static List<String> keyOf(Table dimension) {
        return dimension.naturalKey().isEmpty()
                ? dimension.columnNames().subList(1, dimension.columns().size())
                : dimension.naturalKey();
    }

    private Stream<Column> narrowed() {
        return change.retyped().stream()
                .filter(column -> !widens(change.storedAs(column).type(), column.type()));
    }

    List<String> describe(long rows, boolean rebuild) {
        String table = change.table().name();
        if (voidsMembers()) {
            return List.of("the natural key of " + table + " changes from " + typedKey(change.stored()) + " to "
                    + typedKey(change.table()) + ", so it would lose its " + Counts.of(rows, "member")
                    + ", and those that its source still has would get new keys");
        }
        List<String> losses = new ArrayList<>();
        if (rebuild && !change.stored().columns().containsAll(dimension.naturalKey())) {
            losses.add(table + " would lose any member that its source no longer has. To see which, apply the new name"
                    + " or type of its key without --rebuild first");
        }
        if (endsHistory()) {
            losses.add(table + " would lose its history: every version but the current one");
        }
        for (String column : change.dropped()) {
            Optional<Table.ForeignKey> role = TableDefinition.role(change.stored(), column);
            boolean mended = role.isPresent() && role.equals(TableDefinition.role(change.table(), column));
            boolean ofHierarchy = change.dropped().contains(Hierarchy.parentColumn(0))
                    && (Hierarchy.isParentColumn(column)
                            || column.equals(Hierarchy.PARENT_KEY.name())
                            || column.equals(Hierarchy.DEPTH.name()));
            if (column.equals(Hierarchy.parentColumn(0))) {
                losses.add(table + " would lose each member's parent, in " + Counts.of(rows, "row"));
            } else if (!column.equals(Tracking.IS_INFERRED.name())
                    && !mended
                    && !Offsets.isColumn(column)
                    && !ofHierarchy) {
                losses.add(table + " would lose the column " + column
                        + role.map(key -> ", which points at " + key.table() + ",")
                                .orElse("")
                        + " with its values in " + Counts.of(rows, "row"));
            }
        }
        narrowed()
                .forEach(column -> losses.add(table + "." + column.name() + " changes from "
                        + change.storedAs(column).type() + " to " + column.type()
                        + ", so a stored value may be rounded, or become NULL if it cannot be converted"));
        return losses;
    }

    private static String typedKey(Table table) {
        return keyOf(table).stream()
                .map(name -> name + " " + table.column(name).type())
                .collect(Collectors.joining(", ", "(", ")"));
    }
}
