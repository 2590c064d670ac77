package dev.loadstar.plan;

import dev.loadstar.ledger.Ledger;
import dev.loadstar.plan.Plan.Outcome;
import dev.loadstar.plan.Plan.Task;
import dev.loadstar.sql.Table;
import dev.loadstar.star.Check;
import dev.loadstar.star.Formula;
import dev.loadstar.star.Lookup;
import dev.loadstar.star.Pipeline;
import dev.loadstar.state.Published;
import dev.loadstar.state.Published.Basis;
import dev.loadstar.state.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A plan while it is being made: its tasks, by when they run, and what planning any table takes. */
final class Agenda {
    private final State state;
    private final Request request;
    private final Scopes scopes;
    private final Writer writer;
    final List<Outcome> outcomes = new ArrayList<>();

    /** What can refuse the build without touching the star. */
    final List<Task> before = new ArrayList<>();

    /** Deletes what dimensions no longer keep track of: observations, and inferred members. */
    final List<Step> shedding = new ArrayList<>();

    final List<Task> loads = new ArrayList<>();

    /** Facts grow calendars, infer members and let go of versions, so those dimensions are finished last. */
    final List<Task> after = new ArrayList<>();

    Agenda(State state, Request request, Scopes scopes) {
        this.state = state;
        this.request = request;
        this.scopes = scopes;
        writer = request.writer(state);
    }

    /** The load of a table's scope; where that depends on what its dimensions' loads bring, both ways. */
    List<Step> scoped(Table table, List<Lookup> lookups, Function<Scope, List<Step>> load) {
        Scope scope = scopes.of(table);
        List<Step> planned = scope.equals(Scope.SKIP) ? List.of(Lookups.saw(lookups)) : load.apply(scope);
        if (!scopes.isDoubtful(table)) {
            return planned;
        }
        List<Step> emptying =
                table.kind() == Table.Kind.FACT ? List.of(new Step.Delete(table, Optional.empty())) : List.of();
        return List.of(new Step.IfMembersChanged(
                Lookups.minted(lookups), Clauses.concat(emptying, load.apply(Scope.ALL)), planned));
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

    Writer writer() {
        return writer.numbered(outcomes.size() + 1);
    }

    static Task checking(Table table, List<Step> steps) {
        return new Task("check " + table.name(), Optional.of(table.name()), steps, Optional.empty());
    }

    static Task loading(Table table, List<Step> steps, Optional<Suspects> suspects) {
        return new Task(Ledger.stepOf(table.name()), Optional.of(table.name()), steps, suspects);
    }
}
