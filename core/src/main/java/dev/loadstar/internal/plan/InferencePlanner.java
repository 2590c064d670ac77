package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Grouping;
import dev.loadstar.internal.graph.Inference;
import dev.loadstar.internal.graph.LoadOrder;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.PipelineNode;
import dev.loadstar.internal.plan.reach.FactPart;
import dev.loadstar.internal.plan.rows.Groups;
import dev.loadstar.internal.plan.rows.Lookups;
import dev.loadstar.internal.plan.rows.RowPipeline;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Plan.Task;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Infers members ahead of their tables' loads. A new member may save a row from rejection, and that row may infer
 * another, so this goes on until none is new; what it comes to is the same however the rows were cut into batches.
 */
record InferencePlanner(PlanBuilder plan, LoadOrder.Turn turn) {

    void inferAhead() {
        List<Task> tasks = plan.star.all(PipelineNode.class).stream()
                .filter(plan.scopes::mayChange)
                .flatMap(node -> task(node).stream())
                .toList();
        if (!tasks.isEmpty()) {
            plan.loads.add(Task.of("infer members for " + turn.node().tableName(), List.of(new Step.Repeat(tasks))));
        }
    }

    private Optional<Task> task(PipelineNode node) {
        List<Inference> own = Lists.filter(turn.ahead(), inference -> inference.isOf(node));
        if (own.isEmpty()) {
            return Optional.empty();
        }

        // A dimension that itself waits for these members cannot yet tell which rows it will reject.
        List<Lookup> roles = Lists.filter(
                node.lookups(),
                role -> turn.loaded()
                                .containsAll(
                                        Lists.map(Lookup.withEarlier(node.lookups(), List.of(role)), Inference::target))
                        && own.stream()
                                .anyMatch(inference -> inference.role().equals(role)
                                        || inference.needs().contains(role)));
        return Optional.of(PlanBuilder.task(
                "infer from the rows of ",
                node,
                plan.scopes.isWhole(node)
                        ? steps(plan.sql(), node, roles, plan.input(node))
                        : List.of(inPart(node, roles)),
                rows(plan.sql(), node, roles, plan.input(node)).suspects()));
    }

    private Step inPart(PipelineNode node, List<Lookup> roles) {
        SqlContext sql = plan.sql();
        PartLoad load = new PartLoad(plan, sql, node);
        return new Step.Later(
                List.of(),
                () -> steps(sql, node, roles, load.preview()),
                loading -> load.run(
                        loading,
                        () -> {},
                        reach -> {
                            InputRows.Part part = node instanceof Fact fact
                                    ? FactPart.of(fact, reach).input()
                                    : reach.asPart();
                            return () -> loading.run(
                                    steps(sql, node, roles, plan.input(node).only(part)));
                        },
                        () -> loading.run(steps(sql, node, roles, plan.input(node)))));
    }

    /** Nothing is counted here, and no claim judged: the load does that. */
    private List<Step> steps(SqlContext sql, PipelineNode node, List<Lookup> roles, InputRows input) {
        String table = node.tableName();
        RowPipeline rows = rows(sql, node, roles, input);
        Lookups ofRows = new Lookups(sql, table, rows, ofRows(roles));
        List<Step> steps = new ArrayList<>();
        rows.prepare().forEach(step -> steps.add(step instanceof Search find ? find.unclaimed() : step));
        steps.addAll(ofRows.provideMembers());
        grouping(node, roles).ifPresent(grouping -> {
            Groups groups = new Groups(sql, table, grouping);
            steps.addAll(groups.prepare(ofRows));
            steps.addAll(
                    new Lookups(sql, table, groups, Lists.filter(roles, Lookup::followsGrouping)).provideMembers());
            steps.add(groups.cleanUp());
        });
        return Lists.concat(steps, rows.cleanUp());
    }

    private RowPipeline rows(SqlContext sql, PipelineNode node, List<Lookup> roles, InputRows input) {
        return new RowPipeline(
                sql,
                node.tableName(),
                node.pipeline(),
                input,
                Lists.concat(
                        Lookups.formulas(ofRows(roles)),
                        grouping(node, roles).map(Grouping::inputs).orElse(List.of())));
    }

    private static List<Lookup> ofRows(List<Lookup> roles) {
        return Lists.filter(roles, role -> !role.followsGrouping());
    }

    private static Optional<Grouping> grouping(PipelineNode node, List<Lookup> roles) {
        return node.grouping().filter(any -> roles.stream().anyMatch(Lookup::followsGrouping));
    }
}
