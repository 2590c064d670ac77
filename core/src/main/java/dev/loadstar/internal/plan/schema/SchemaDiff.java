package dev.loadstar.internal.plan.schema;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.schema.SchemaChange.Alter;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The way from a warehouse's tables to the model's.
 *
 * @param changes drops, referrers first; then each of the model's tables after those that it points at
 * @param retired loadstar's tables that the model no longer has, staging included
 */
public record SchemaDiff(List<SchemaChange> changes, List<Table> retired) {
    /** Refuses a table that is someone else's, and a loss that is not allowed. */
    public static SchemaDiff of(Star star, State state, boolean rebuild, boolean allowLoss) {
        refuseStrangers(star, state);
        Set<String> wanted = star.tables().stream().map(Table::name).collect(Collectors.toSet());
        List<Table> retired = Lists.filter(state.shapes().values(), table -> !wanted.contains(table.name()));
        SchemaDiff diff = new SchemaDiff(new ArrayList<>(), retired);
        List<String> losses = new ArrayList<>();
        for (Table table : referrersFirst(retired)) {
            if (table.kind() != Table.Kind.STAGING
                    && state.existing(table.name()).isPresent()) {
                diff.changes.add(new SchemaChange.Drop(table));
                // A hierarchy's bridge, which has no references, is computed from its dimension.
                if (table.kind() != Table.Kind.BRIDGE || !table.references().isEmpty()) {
                    losses.add(table.name() + " is no longer in the model, and would be dropped with its "
                            + Counts.of(rows(state, table), "row"));
                }
            }
        }
        for (Dimension dimension : star.all(Dimension.class)) {
            diff.compare(dimension.table(), star, state).ifPresent(change -> {
                SchemaLosses cost = new SchemaLosses(dimension, change);
                if (rebuild || cost.voidsMembers() || cost.endsHistory()) {
                    diff.changes.add(new SchemaChange.Empty(change.stored(), !rebuild && !cost.voidsMembers()));
                }
                if (rows(state, change.table()) > 0) {
                    losses.addAll(cost.describe(rows(state, change.table()), rebuild));
                }
            });
        }
        Lists.filter(star.tables(), table -> table.kind().isReloaded())
                .forEach(table -> diff.compare(table, star, state));
        if (!losses.isEmpty() && !allowLoss) {
            throw Fault.MODEL.failure(
                    "This build would discard data that the sources may not give again:" + bullets(losses)
                            + "\nRestore the model, or build with --allow-loss if this is meant."
                            + " A column that only has a new name keeps its data with `renamed_from`.");
        }
        return new SchemaDiff(List.copyOf(diff.changes), retired);
    }

    /** Adds a table's changes, and returns that of its shape. */
    private Optional<Alter> compare(Table table, Star star, State state) {
        Table stored = state.existing(table.name()).orElse(null);
        if (stored == null) {
            changes.add(new SchemaChange.Create(table));
            return Optional.empty();
        }
        stored.references().stream()
                .filter(role -> emptying(role.table()).isPresent())
                .forEach(role -> changes.add(new SchemaChange.Release(table, role)));
        Set<String> repointed = Stream.concat(stored.references().stream(), table.references().stream())
                .filter(role -> creates(role.table())
                        || !stored.references().contains(role)
                        || !table.references().contains(role))
                .map(Table.ForeignKey::column)
                .collect(Collectors.toSet());
        Map<String, String> renames = new TreeMap<>();
        star.renames().getOrDefault(table.name(), Map.of()).forEach((name, former) -> {
            if (stored.columnNames().contains(former)
                    && !stored.columnNames().contains(name)
                    && !table.columnNames().contains(former)
                    && !repointed.contains(former)) {
                renames.put(former, name);
            }
        });
        Alter change = new Alter(stored, table, renames, repointed);
        // The order of columns is no difference.
        if (Set.copyOf(stored.columns()).equals(Set.copyOf(table.columns()))
                && repointed.isEmpty()
                && !change.rekeys()) {
            return Optional.empty();
        }
        changes.add(change);
        return Optional.of(change);
    }

    private static List<Table> referrersFirst(List<Table> tables) {
        List<Table> left = new ArrayList<>(tables);
        List<Table> ordered = new ArrayList<>();
        while (!left.isEmpty()) {
            Set<String> needed = left.stream()
                    .flatMap(table -> table.references().stream())
                    .map(Table.ForeignKey::table)
                    .collect(Collectors.toSet());
            left.stream().filter(table -> !needed.contains(table.name())).forEach(ordered::add);
            left.removeAll(ordered);
        }
        return ordered;
    }

    /** The changes of one kind, in order. */
    <T extends SchemaChange> List<T> all(Class<T> kind) {
        return changes.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    public boolean creates(String table) {
        return all(SchemaChange.Create.class).stream()
                .anyMatch(change -> change.table().name().equals(table));
    }

    /** How a dimension's members go, if they do. */
    public Optional<SchemaChange.Empty> emptying(String table) {
        return all(SchemaChange.Empty.class).stream()
                .filter(change -> change.table().name().equals(table))
                .findFirst();
    }

    private static void refuseStrangers(Star star, State state) {
        List<String> strangers = star.tables().stream()
                .map(Table::name)
                .filter(name ->
                        state.relations().contains(name) && !state.shapes().containsKey(name))
                .toList();
        if (!strangers.isEmpty()) {
            throw Fault.MODEL.failure(
                    "The warehouse already has these, and loadstar touches no table that it did not create:"
                            + bullets(strangers)
                            + "\nRename them there or in the model, or build elsewhere with --schema or --url.");
        }
    }

    private static long rows(State state, Table table) {
        return state.publishedOf(table.name()).map(Published::rows).orElse(0L);
    }

    private static String bullets(List<String> lines) {
        return lines.stream().map(line -> "\n  - " + line).collect(Collectors.joining());
    }
}
