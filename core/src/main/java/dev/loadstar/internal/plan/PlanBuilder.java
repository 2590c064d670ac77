package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.plan.check.CheckSteps;
import dev.loadstar.internal.plan.check.DeclaredChecks;
import dev.loadstar.internal.plan.rows.Lookups;
import dev.loadstar.internal.plan.scope.LoadScope;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.FallibleExpressions;
import dev.loadstar.internal.plan.step.Plan.Outcome;
import dev.loadstar.internal.plan.step.Plan.Task;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Published.Basis;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A plan while it is being made: its tasks, by when they run, and what planning any table takes. */
final class PlanBuilder {
    private final State state;
    private final Request request;
    private final Scopes scopes;
    private final SqlContext writer;
    final List<Outcome> outcomes = new ArrayList<>();

    /** What can refuse the build without touching the star. */
    final List<Task> before = new ArrayList<>();

    /** Deletes what dimensions no longer keep track of: observations, and inferred members. */
    final List<Step> shedding = new ArrayList<>();

    final List<Task> loads = new ArrayList<>();

    /** Facts grow calendars, infer members and let go of versions, so those dimensions are finished last. */
    final List<Task> after = new ArrayList<>();

    PlanBuilder(State state, Request request, Scopes scopes) {
        this.state = state;
        this.request = request;
        this.scopes = scopes;
        writer = request.writer(state);
    }

    /** The load of a table's scope; where that depends on what its dimensions' loads bring, both ways. */
    List<Step> scoped(Table table, List<Lookup> lookups, Function<LoadScope, List<Step>> load) {
        LoadScope scope = scopes.of(table);
        List<Step> planned = scope.equals(LoadScope.SKIP) ? List.of(Lookups.saw(lookups)) : load.apply(scope);
        if (!scopes.isDoubtful(table)) {
            return planned;
        }
        List<Step> emptying =
                table.kind() == Table.Kind.FACT ? List.of(new Write.Delete(table, Optional.empty())) : List.of();
        return List.of(new Step.When(
                new Condition.MembersChanged(Lookups.minted(lookups)),
                Lists.concat(emptying, load.apply(LoadScope.ALL)),
                planned));
    }

    List<Step> declared(Table table, List<Check> checks, Basis basis, boolean rowsChanged) {
        boolean passedBefore = state.publishedOf(table.name())
                .filter(published -> published.basis().checks().equals(basis.checks()))
                .isPresent();
        CheckSteps steps = new CheckSteps(writer(), table);
        return new DeclaredChecks(request, writer(), table, steps.members())
                .steps(checks, rowsChanged || !passedBefore);
    }

    void outcome(Table table, Basis basis, Pipeline pipeline) {
        outcomes.add(new Outcome(
                table,
                basis,
                previous(table),
                pipeline.rules().stream().map(Formula::name).toList()));
    }

    Optional<Published> previous(Table table) {
        return request.rebuild() ? Optional.empty() : state.publishedOf(table.name());
    }

    SqlContext writer() {
        return writer.numbered(outcomes.size() + 1);
    }

    static Task checking(Table table, List<Step> steps) {
        return new Task("check " + table.name(), Optional.of(table.name()), steps, Optional.empty());
    }

    static Task loading(Table table, List<Step> steps, Optional<FallibleExpressions> suspects) {
        return new Task(Ledger.stepOf(table.name()), Optional.of(table.name()), steps, suspects);
    }
}
