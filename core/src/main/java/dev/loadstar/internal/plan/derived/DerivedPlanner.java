package dev.loadstar.internal.plan.derived;

import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.graph.FlatView;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.step.Migrate;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Plan.Task;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.Derived;
import dev.loadstar.internal.state.Replacement;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Adds to a plan what is derived from the star: its flat views with the migration, and its marts last of all. */
public final class DerivedPlanner {
    private final Star whole;
    private final Star selected;
    private final Request request;
    private final Inventory inventory;
    private final Plan plan;
    /** The tables as they will be. Those that are not selected stay as they are. */
    private final Map<String, Table> tables = new LinkedHashMap<>();

    private final List<Replacement> replacements = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();

    private DerivedPlanner(Star whole, Star selected, Request request, Inventory inventory, Plan plan) {
        this.whole = whole;
        this.selected = selected;
        this.request = request;
        this.inventory = inventory;
        this.plan = plan;
        State state = inventory.state();
        state.shapes().keySet().forEach(name -> state.existing(name).ifPresent(table -> tables.put(name, table)));
        plan.retired().forEach(table -> tables.remove(table.name()));
        selected.tables().forEach(table -> tables.put(table.name(), table));
    }

    public static Plan extend(Plan plan, Star whole, Star selected, Request request, Inventory inventory) {
        return new DerivedPlanner(whole, selected, request, inventory, plan).plan();
    }

    private Plan plan() {
        Set<String> wanted = whole.marts().stream().map(Mart::tableName).collect(Collectors.toCollection(HashSet::new));
        for (Table table : tables.values()) {
            if (table.kind() == Table.Kind.FACT) {
                FlatView.of(table, tables)
                        .filter(view -> !inventory.scripted().contains(view.name())
                                && !tables.containsKey(view.name())
                                && wanted.add(view.name()))
                        .ifPresent(this::view);
            }
        }

        inventory.recorded().keySet().stream()
                .filter(name -> !wanted.contains(name))
                .forEach(name -> replacements.add(Replacement.removing(name, inventory.own(name))));
        List<Step> migration = new ArrayList<>();

        if (whole.marts().isEmpty()) {
            return plan.withDerived(replacements, warnings, migration, List.of());
        }
        List<Task> fills =
                new MartPlanner(whole, selected, request, inventory, tables).plan(plan, !replacements.isEmpty());
        // A script that indexes or grants a mart runs before the loads, and needs its table by then.
        fills.stream().flatMap(task -> task.steps().stream()).forEach(step -> {
            if (step instanceof Write.Refresh refresh && inventory.awaited().contains(refresh.mart())) {
                migration.add(new Migrate.MartTable(refresh));
            }
        });
        return plan.withDerived(replacements, warnings, migration, fills);
    }

    private void view(FlatView view) {
        String name = view.name();
        // A view's columns keep the types that they were made with, so those count too.
        String definition = Fingerprint.of(view.select()
                + view.select().tables().stream()
                        .flatMap(table -> Objects.requireNonNull(tables.get(table)).columns().stream())
                        .map(column -> column.type().toString())
                        .collect(Collectors.joining(",")));
        if (inventory.present(name).map(Derived::definition).equals(Optional.of(definition))) {
            return;
        }
        Optional<Derived> before = inventory.own(name);
        if (before.isPresent() || !inventory.state().relations().contains(name)) {
            replacements.add(Replacement.making(
                    before,
                    new Derived(name, Derived.Kind.VIEW, definition, "", view.columns(), 0),
                    SqlStatement.createView(name, view.select())));
            if (!view.compromises().isEmpty()) {
                warnings.add(name + ": " + summary(view.compromises()) + ".");
            }
        } else if (inventory.recorded().containsKey(name)) {
            replacements.add(Replacement.removing(name, Optional.empty()));
        }
    }

    private static String summary(List<String> compromises) {
        int shown = Math.min(compromises.size(), 5);
        return String.join("; ", compromises.subList(0, shown))
                + (shown < compromises.size() ? "; and " + (compromises.size() - shown) + " more" : "");
    }
}
