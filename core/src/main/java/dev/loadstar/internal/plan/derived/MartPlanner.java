package dev.loadstar.internal.plan.derived;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.graph.LoadOrder;
import dev.loadstar.internal.graph.Mart;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.Migrate;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Plan.Task;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.TableDefinition;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Determinism;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.Derived;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides which marts a build refreshes, and which only if its loads turn out to change what they read.
 *
 * @param tables the shapes that the warehouse's tables will have
 */
public record MartPlanner(Star whole, Star selected, Request request, Inventory inventory, Map<String, Table> tables) {
    /** The tasks that follow the star's plan. {@code replaced} says that a view or mart is made or dropped before it. */
    List<Task> plan(Plan star, boolean replaced) {
        State state = inventory.state();
        // These have other rows or columns than the marts last saw, even if no load changes them.
        Set<String> invalidated = new HashSet<>(request.altered());
        selected.tables().stream()
                .filter(table ->
                        request.rebuild() || !state.existing(table.name()).equals(Optional.of(table)))
                .forEach(table -> invalidated.add(table.name()));
        // SQL may read anything, so any change of the schema refreshes it.
        boolean schemaChanges = replaced
                || !invalidated.isEmpty()
                || !star.retired().isEmpty()
                || !inventory.awaited().isEmpty();
        boolean mayChangeRows = schemaChanges
                || !star.tasks().isEmpty()
                || star.tables().stream()
                        .anyMatch(outcome -> !state.publishedOf(outcome.table().name())
                                .map(Published::basis)
                                .equals(Optional.of(outcome.basis())));
        List<Mart> ordered = LoadOrder.of(whole).stream()
                .map(LoadOrder.Turn::node)
                .filter(Mart.class::isInstance)
                .map(Mart.class::cast)
                .toList();
        List<Task> tasks = new ArrayList<>();
        Set<String> planned = new HashSet<>();
        // The tables that --select leaves in an older shape than the model's, and the marts that read them.
        Set<String> behind = whole.tables().stream()
                .filter(table -> !table.equals(tables.get(table.name())))
                .map(Table::name)
                .collect(Collectors.toCollection(HashSet::new));
        for (Mart mart : ordered) {
            refuseUsersTable(mart.tableName());
            Optional<Derived> before = inventory.present(mart.tableName());
            List<String> named = mart.reads();
            Step step;
            if (!Collections.disjoint(named, behind)) {
                behind.add(mart.tableName());
                if (before.isEmpty()) {
                    continue;
                }
                step = Migrate.postpone(before.get());
            } else {
                Write.Refresh refresh = refresh(
                        mart, mart instanceof Mart.Typed ? !Collections.disjoint(named, invalidated) : schemaChanges);
                boolean due = refresh.surely() || (mart instanceof Mart.Native written && isVolatile(written));
                boolean followsMart =
                        mart instanceof Mart.Typed ? !Collections.disjoint(named, planned) : !planned.isEmpty();
                if (!due && !mayChangeRows && !followsMart) {
                    continue;
                }
                step = due
                        ? refresh
                        : Step.when(
                                new Condition.InputsChanged(refresh.typed().map(Mart.Typed::reads)), List.of(refresh));
            }
            planned.add(mart.tableName());
            tasks.add(Task.of(Ledger.stepOf(mart.tableName()), List.of(step)));
        }
        return tasks;
    }

    /** The fingerprint of what decides a mart's rows and columns. */
    public static String definition(Mart mart, Dialect dialect) {
        return Fingerprint.of(
                mart.select(dialect) + "\n" + (mart instanceof Mart.Typed typed ? columns(typed, dialect) : ""));
    }

    /** The fingerprint of its columns' names and types. */
    public static String shape(Mart.Typed mart, Dialect dialect) {
        return Fingerprint.of(columns(mart, dialect));
    }

    /** An engine may store two types alike, so a select's own types are added. A question's stored fingerprints lack them. */
    private static String columns(Mart.Typed mart, Dialect dialect) {
        return create(mart, dialect).orElseThrow()
                + (mart.isQuestion() ? "" : Definitions.columns(mart.table().columns()));
    }

    private static Optional<SqlStatement> create(Mart mart, Dialect dialect) {
        return mart instanceof Mart.Typed typed
                ? Optional.of(TableDefinition.create(typed.table(), dialect, false))
                : Optional.empty();
    }

    private Write.Refresh refresh(Mart mart, boolean invalidated) {
        Sql select = mart.select(request.dialect());
        Optional<SqlStatement> create = create(mart, request.dialect());
        String definition = definition(mart, request.dialect());
        Optional<Derived> before = inventory.present(mart.tableName());
        return new Write.Refresh(
                mart.tableName(),
                before,
                mart instanceof Mart.Typed typed ? Optional.of(typed) : Optional.empty(),
                select,
                definition,
                invalidated
                        || inventory.awaited().contains(mart.tableName())
                        || inventory.tampered().contains(mart.tableName())
                        || !before.map(Derived::definition).equals(Optional.of(definition)),
                create);
    }

    /** Whether its rows may change while loadstar's tables do not, by the clock or by a table of the user's. */
    private boolean isVolatile(Mart.Native mart) {
        Set<String> built = Stream.of(
                        whole.tables().stream().map(Table::name),
                        whole.marts().stream().map(Mart::tableName),
                        inventory.state().relations().stream()
                                .filter(name -> inventory.own(name).isPresent()))
                .flatMap(names -> names)
                .collect(Collectors.toSet());
        return !Determinism.readsOnly(mart.text(), built);
    }

    private void refuseUsersTable(String mart) {
        if (inventory.state().relations().contains(mart) && inventory.own(mart).isEmpty()) {
            throw Fault.MODEL.failure(
                    "The warehouse already has " + mart + ", and loadstar touches no table that it did not create."
                            + "\nRename it there, or rename the query in the model.");
        }
    }
}
