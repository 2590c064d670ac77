package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.LoadOrder;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.check.CheckSteps;
import dev.loadstar.internal.plan.check.DeclaredChecks;
import dev.loadstar.internal.plan.history.HistoryChange;
import dev.loadstar.internal.plan.schema.MigrationSteps;
import dev.loadstar.internal.plan.schema.SchemaDiff;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.scope.LoadScope;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.Migrate;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Plan.Outcome;
import dev.loadstar.internal.plan.step.Plan.Task;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Published.Basis;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Decides what a build has to do. It is a pure function: pending work is what is staged less what was consumed. */
public final class Planner {
    private final Star star;
    private final State state;
    private final Request request;
    private final SchemaDiff schema;
    private final DefinitionFingerprints bases;
    private final Scopes scopes;
    private final PlanBuilder agenda;

    private Planner(Star star, State state, Request request, SchemaDiff schema) {
        this.star = star;
        this.state = state;
        this.request = request;
        this.schema = schema;
        bases = new DefinitionFingerprints(state);
        scopes = new Scopes(star, state, request, schema);
        agenda = new PlanBuilder(state, request, scopes);
    }

    /**
     * The refusals that need no row. A build asks for them before it stages, since a snapshot that is staged stays.
     *
     * @return the changes of schema, none of which is refused
     */
    public static SchemaDiff refuseEarly(
            Star star, State state, LocalDateTime asOf, boolean rebuild, boolean allowLoss) {
        SchemaDiff schema = SchemaDiff.of(star, state, rebuild, allowLoss);
        for (Dimension dimension : star.all(Dimension.class)) {
            if (dimension instanceof Dimension.Minted minted) {
                HistoryChange.of(minted, star, state).check(asOf, rebuild, allowLoss);
            }
        }
        return schema;
    }

    public static Plan plan(Star star, State state, Request request) {
        SchemaDiff schema = refuseEarly(star, state, request.now(), request.rebuild(), request.allowLoss());
        return new Planner(star, state, request, schema).plan();
    }

    private Plan plan() {
        star.sources().forEach(this::source);
        DimensionPlanner members = new DimensionPlanner(star, state, request, schema, bases, scopes, agenda);
        InferencePlanner inferences = new InferencePlanner(star, bases, scopes, agenda);
        for (LoadOrder.Turn turn : LoadOrder.of(star)) {
            inferences.plan(turn);
            star.all(Dimension.class).stream()
                    .filter(dimension -> dimension.table().equals(turn.node().table()))
                    .forEach(members::plan);
            star.all(Fact.class).stream()
                    .filter(fact -> fact.table().equals(turn.node().table()))
                    .forEach(this::fact);
        }
        schema.retired().forEach(table -> members.forgetHistory(table.name()));
        schema.retired().stream()
                .filter(table -> table.kind() == Table.Kind.DIMENSION)
                .forEach(table -> members.retire(table.name()));
        agenda.after.add(new Task(
                "check by queries",
                Optional.empty(),
                DeclaredChecks.queries(star, request.backend()),
                Optional.empty()));
        List<Table> facts = star.all(Fact.class).stream().map(Fact::table).toList();
        List<Table> dimensions = new ArrayList<>(star.all(Dimension.class).stream()
                .map(Dimension::table)
                .filter(table -> request.rebuild())
                .toList());
        Collections.reverse(dimensions);
        List<Task> preparations = Lists.concat(
                agenda.before,
                List.of(
                        emptying("facts", facts),
                        new Task("forget", Optional.empty(), agenda.shedding, Optional.empty()),
                        migration(),
                        emptying("members", dimensions)));
        List<Task> tasks = Lists.concat(preparations, agenda.loads, agenda.after);
        return new Plan(
                tasks.stream().filter(task -> !task.steps().isEmpty()).toList(),
                preparations,
                agenda.outcomes,
                schema.retired());
    }

    private void source(Staging source) {
        Table table = source.table();
        Basis basis = bases.of(source);
        boolean changed = !state.publishedOf(table.name()).map(Published::basis).equals(Optional.of(basis));
        CheckSteps checks = new CheckSteps(agenda.writer(), table);
        agenda.before.add(PlanBuilder.checking(
                table,
                Lists.concat(
                        changed ? checks.claimedKey(source) : List.of(),
                        new DeclaredChecks(request, agenda.writer(), table, InputSql.located(source))
                                .steps(source.checks(), changed))));
        agenda.outcomes.add(new Outcome(
                table,
                basis,
                Optional.of(new Published(
                        basis, bases.size(source), Published.Stamp.NONE, 0, Map.of(), Map.of(), bases.intake(source))),
                List.of()));
    }

    private void fact(Fact fact) {
        Table table = fact.table();
        Function<LoadScope, FactSteps> steps =
                scope -> new FactSteps(agenda.writer(), fact, InputRows.of(scope, false, bases.size(fact.source())));
        if (scopes.mayChange(table)) {
            List<Step> load = agenda.scoped(
                    table,
                    fact.lookups(),
                    scope -> Lists.concat(
                            scope instanceof LoadScope.Part part && part.stale().isPresent()
                                    ? List.of(new Write.Delete(table, part.stale()))
                                    : List.of(),
                            steps.apply(scope).load(scope)));
            agenda.loads.add(
                    PlanBuilder.loading(table, load, steps.apply(LoadScope.ALL).suspects()));
        }
        agenda.loads.add(PlanBuilder.checking(
                table, agenda.declared(table, fact.checks(), bases.of(fact), scopes.mayChange(table))));
        agenda.outcome(table, bases.of(fact), fact.pipeline());
    }

    /** The star's changes are a migration; staging's DDL stays outside the history. */
    private Task migration() {
        List<Step> steps = new ArrayList<>(new MigrationSteps(star, schema, request, agenda.writer()).steps());
        schema.retired().stream()
                .filter(table ->
                        table.kind() == Table.Kind.STAGING && state.relations().contains(table.name()))
                .forEach(table -> steps.add(Migrate.retire(table)));
        return new Task(Plan.MIGRATION, Optional.empty(), steps, Optional.empty());
    }

    /** The delete of delete-then-load: the facts, and in a rebuild then the dimensions. */
    private Task emptying(String what, List<Table> tables) {
        List<Step> steps = tables.stream()
                .filter(table -> scopes.of(table).equals(LoadScope.ALL) && !schema.creates(table.name()))
                .<Step>map(table -> new Write.Delete(table, Optional.empty()))
                .toList();
        return new Task("delete old " + what, Optional.empty(), steps, Optional.empty());
    }
}
