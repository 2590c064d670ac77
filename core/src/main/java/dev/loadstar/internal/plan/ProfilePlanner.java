package dev.loadstar.internal.plan;

import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.load.FactSteps;
import dev.loadstar.internal.plan.rows.RejectSql;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Plan.Task;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.state.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Plans the test of each claim in an empty scratch warehouse. The searches are those of a build, so what a profile
 * finds is what a build would; but none of them fails, and no fact is loaded.
 */
public final class ProfilePlanner {
    private ProfilePlanner() {}

    public static Plan plan(Star star, State state, Request request) {
        List<Fact> facts = star.all(Fact.class);
        Plan build = Planner.plan(star, state, request);
        Set<String> factTables = facts.stream().map(fact -> fact.table().name()).collect(Collectors.toSet());
        List<Task> tasks = new ArrayList<>();
        for (Staging source : star.sources()) {

            tasks.add(Task.of(
                    "count bad values of " + source.name(),
                    List.of(new RejectSql(request.sqlContext(state), source.tableName()).badValues())));
        }
        build.tasks().stream()
                .filter(task -> task.table().filter(factTables::contains).isEmpty())
                .forEach(tasks::add);
        for (int i = 0; i < facts.size(); i++) {
            FactSteps steps = new FactSteps(
                    request.sqlContext(state).numbered(build.tables().size() + i + 1),
                    facts.get(i),
                    InputRows.whole(
                            false,
                            new DefinitionFingerprints(state).size(facts.get(i).source())));
            tasks.add(PlanBuilder.task("check ", facts.get(i), steps.claims(), steps.suspects()));
        }
        return new Plan(tasks, build.preparations(), build.tables(), List.of());
    }
}
