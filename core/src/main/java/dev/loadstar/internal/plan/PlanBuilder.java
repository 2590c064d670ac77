package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.graph.PipelineNode;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.check.DeclaredChecks;
import dev.loadstar.internal.plan.schema.MigrationSteps;
import dev.loadstar.internal.plan.schema.SchemaDiff;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.FallibleExpressions;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.Migrate;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Plan.Task;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.Sizes;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.state.Published.Basis;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A plan while it is being made: what it is made from, and its phases, in the order in which they run. */
final class PlanBuilder {
    final Star star;
    final State state;
    final Request request;
    final SchemaDiff schema;
    final Scopes scopes;
    final DefinitionFingerprints fingerprints;
    private final SqlContext sql;

    /** What can refuse the build before the star is touched. */
    final List<Task> refusals = new ArrayList<>();

    /** The delete of delete-then-load. It comes before the migration, which then has no rows to convert. */
    final List<Step> oldFacts = new ArrayList<>();

    /** Deletes what dimensions no longer keep track of, such as observations and inferred members. */
    final List<Step> cleanup = new ArrayList<>();

    private final List<Step> oldMembers = new ArrayList<>();
    final List<Task> loads = new ArrayList<>();

    /** Measures and checks the dimensions that the loads of facts may change. */
    final List<Task> finishing = new ArrayList<>();

    final List<Plan.Outcome> outcomes = new ArrayList<>();

    PlanBuilder(Star star, State state, Request request, SchemaDiff schema) {
        this.star = star;
        this.state = state;
        this.request = request;
        this.schema = schema;
        scopes = new Scopes(star, state, request, schema);
        fingerprints = new DefinitionFingerprints(state);
        sql = request.sqlContext(state);
    }

    /** For the node that is being planned. Each has its own work tables. */
    SqlContext sql() {
        return sql.numbered(outcomes.size() + 1);
    }

    /** All of a node's input. */
    InputRows input(PipelineNode node) {
        return InputRows.whole(
                node.readsEveryVersion(), fingerprints.size(node.pipeline().input()));
    }

    /** A dimension is emptied before those that it points at, which were planned earlier. */
    void emptyOnRebuild(Dimension dimension) {
        if (request.rebuild() && !schema.creates(dimension.tableName())) {
            oldMembers.add(0, new Write.Delete(dimension.table(), Optional.empty()));
        }
    }

    /** The node's {@code checks}, unless the same rows have passed the same checks before. */
    List<Step> declaredChecks(Node node, Basis basis, boolean rowsChanged) {
        boolean passedBefore = state.publishedOf(node.tableName())
                .filter(published -> published.basis().checks().equals(basis.checks()))
                .isPresent();
        boolean inPart = passedBefore
                && !scopes.isWhole(node)
                && !Sizes.isSmall(
                        state.publishedOf(node.tableName()).orElseThrow().rows());
        Function<Loading, Optional<TableChange>> change = loading -> rowsChanged
                ? loading.changeOf(node.tableName()).filter(rows -> !rows.isWhole())
                : Optional.of(TableChange.NONE);
        return new DeclaredChecks(request, sql(), node)
                .steps(rowsChanged || !passedBefore, inPart ? Optional.of(change) : Optional.empty());
    }

    /** Ends a node's planning with what the build will record of it. */
    void finish(Node node, Basis basis) {
        List<Formula> rules =
                node instanceof PipelineNode piped ? piped.pipeline().rules() : List.of();
        outcomes.add(new Plan.Outcome(
                node.table(),
                basis,
                request.rebuild() ? Optional.empty() : state.publishedOf(node.tableName()),
                Lists.map(rules, Formula::name)));
    }

    Plan build() {
        List<Task> preparations = Lists.concat(
                refusals,
                List.of(
                        Task.of("delete old facts", oldFacts),
                        Task.of("forget", cleanup),
                        migration(),
                        Task.of("delete old members", oldMembers)));
        List<Task> tasks = Lists.concat(
                preparations,
                loads,
                finishing,
                List.of(Task.of("check by queries", DeclaredChecks.queries(star, request))));
        return new Plan(Lists.filter(tasks, task -> !task.steps().isEmpty()), preparations, outcomes, schema.retired());
    }

    /** The star's changes are a migration. Staging's DDL stays outside the history of migrations. */
    private Task migration() {
        List<Step> steps = new ArrayList<>(new MigrationSteps(star, schema, request, sql()).steps());
        schema.retired().stream()
                .filter(table ->
                        table.kind() == Table.Kind.STAGING && state.relations().contains(table.name()))
                .forEach(table -> steps.add(Migrate.retire(table)));
        return Task.of(Plan.MIGRATION, steps);
    }

    /** A task whose name ends in the node's table, and whose steps add to that table's counts. */
    static Task task(String verb, Node node, List<Step> steps, Optional<FallibleExpressions> suspects) {
        return new Task(verb + node.tableName(), Optional.of(node.tableName()), steps, suspects);
    }

    static Task checking(Node node, List<Step> steps) {
        return task("check ", node, steps, Optional.empty());
    }

    static Task loading(Node node, List<Step> steps, Optional<FallibleExpressions> suspects) {
        return new Task(Ledger.stepOf(node.tableName()), Optional.of(node.tableName()), steps, suspects);
    }
}
