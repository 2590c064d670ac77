package dev.loadstar.schema;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.sql.Table;
import dev.loadstar.star.Star;
import dev.loadstar.state.Published;
import dev.loadstar.state.State;
import dev.loadstar.text.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The way from a warehouse's tables to the model's.
 *
 * @param changes new keys, then drops, facts first, then creations, dimensions first
 * @param retired loadstar's tables that the model no longer has, staging included
 */
public record SchemaDiff(List<SchemaChange> changes, List<Table> retired) {
    /** Refuses a table that is someone else's, a new shape without a rebuild, and a loss that is not allowed. */
    public static SchemaDiff of(Star star, State state, boolean rebuild, boolean allowLoss) {
        refuseStrangers(star, state);
        Set<String> wanted = star.tables().stream().map(Table::name).collect(Collectors.toSet());
        List<Table> retired = state.shapes().values().stream()
                .filter(table -> !wanted.contains(table.name()))
                .toList();
        List<Table> dropped = new ArrayList<>();
        List<Table> created = new ArrayList<>();
        List<SchemaChange> changes = new ArrayList<>();
        List<Difference> reshaped = new ArrayList<>();
        List<String> losses = new ArrayList<>();
        for (Table table : retired) {
            if (table.kind() != Table.Kind.STAGING
                    && state.existing(table.name()).isPresent()) {
                dropped.add(table);
                losses.add(table.name() + " is no longer in the model, and would be dropped with its "
                        + Counts.of(rows(state, table), "row"));
            }
        }
        for (Table table : star.starTables()) {
            Optional<Table> stored = state.existing(table.name());
            List<Difference> differences =
                    stored.map(old -> Difference.between(old, table)).orElse(List.of());
            reshaped.addAll(differences);
            differences.stream()
                    .filter(difference -> difference.loses() && rows(state, table) > 0)
                    .forEach(difference -> losses.add(difference.text()));
            // A dimension holds keys and members that it cannot make again, so only a rebuild creates it anew.
            boolean refersToNewTable = (rebuild || table.kind() == Table.Kind.FACT)
                    && table.references().stream()
                            .anyMatch(key -> created.stream()
                                    .anyMatch(other -> other.name().equals(key.table())));
            if (stored.isEmpty() || !differences.isEmpty() || refersToNewTable) {
                stored.ifPresent(dropped::add);
                created.add(table);
            } else if (!stored.get().primaryKey().equals(table.primaryKey())) {
                changes.add(new SchemaChange.Rekey(stored.get(), table));
            }
        }
        if (!reshaped.isEmpty() && !rebuild) {
            throw new LoadstarException(
                    Fault.MODEL,
                    "The model changes the shape of tables that exist:"
                            + bullets(reshaped.stream().map(Difference::text).toList())
                            + "\nBuild with --rebuild to load the star anew in this shape; it mints fresh surrogate keys."
                            + (losses.isEmpty() || allowLoss
                                    ? ""
                                    : " It also needs --allow-loss, since it discards data:" + bullets(losses)));
        }
        if (!losses.isEmpty() && !allowLoss) {
            throw new LoadstarException(
                    Fault.MODEL,
                    "This build would discard data that the sources may not give again:" + bullets(losses)
                            + "\nRestore the model, or build with --allow-loss if this is meant.");
        }

        referrersFirst(dropped).forEach(table -> changes.add(new SchemaChange.Drop(table)));
        created.forEach(table -> changes.add(new SchemaChange.Create(table)));
        return new SchemaDiff(changes, retired);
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

    public boolean creates(String table) {
        return changes.stream()
                .anyMatch(change -> change instanceof SchemaChange.Create
                        && change.table().name().equals(table));
    }

    private static void refuseStrangers(Star star, State state) {
        List<String> strangers = star.tables().stream()
                .map(Table::name)
                .filter(name ->
                        state.relations().contains(name) && !state.shapes().containsKey(name))
                .toList();
        if (!strangers.isEmpty()) {
            throw new LoadstarException(
                    Fault.MODEL,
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
