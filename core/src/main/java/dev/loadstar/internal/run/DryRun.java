package dev.loadstar.internal.run;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.ProjectScripts;
import dev.loadstar.internal.engine.store.RunLog;
import dev.loadstar.internal.engine.store.Schemas;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.Migrate;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.StepText;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.stage.StagingForecast;
import dev.loadstar.internal.stage.relation.TableFinder;
import dev.loadstar.internal.stage.scan.SourceScanner;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.run.Preview;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.Warehouse;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A build as far as its plan, on a connection that cannot write. A warehouse that is missing stays so. */
public record DryRun(Build build) {
    public Preview run() {
        Session session;
        try {
            session = Session.open(build.backend(), build.warehouse(), Warehouse.Access.READ);
        } catch (Refusals.NotBuilt e) {
            return preview(Optional.empty(), State.EMPTY);
        }
        try (session) {
            new Schemas(session).requireWhole(session.relations());
            return new Schemas(session).isBlank()
                    ? preview(Optional.empty(), new State(Map.of(), Map.of(), Map.of(), session.relations()))
                    : preview(Optional.of(session), new StateStore(session).read());
        }
    }

    /** Whether it only refreshes the marts that every build does, and those that may read them. */
    private static boolean isRoutine(Plan plan) {
        List<Step> steps = Lists.concat(Lists.flatMap(plan.tasks(), Plan.Task::steps));
        steps.removeIf(step -> step instanceof Step.When when && when.condition() instanceof Condition.InputsChanged);
        return !steps.isEmpty()
                && steps.stream().allMatch(step -> step instanceof Write.Refresh refresh && !refresh.surely());
    }

    private Preview preview(Optional<Session> session, State stored) {

        session.ifPresent(build::requireOwnership);
        ProjectScripts scripts = ProjectScripts.read(build.project());
        Migrate.Scripts due = new Migrate.Scripts(
                scripts.scripts(), session.map(scripts::pending).orElse(scripts.scripts()));
        LocalDateTime now = build.asOf();
        TableFinder tables = session.map(open -> TableFinder.staging(open, build.home()))
                .orElseGet(() -> TableFinder.looking(build.backend(), build.home()));
        // A refresh would replace the downloads that the next build reads.
        try (SourceScanner scanner = build.scanner(tables, false, stored, now)) {
            Star whole = build.resolve(scanner, session, stored, build.progress()::warned);
            Build.Selected selected = new Build.Selected(whole, build.selected(whole, stored), now);
            StagingForecast forecast =
                    new StagingForecast(selected.star().sources(), scanner, stored, build.staging(now), session);
            long run = session.map(RunLog::last).orElse(0L) + 1;
            Plan plan = Planning.read(build, session, selected, forecast.state(), run, due)
                    .plan();
            session.ifPresent(open -> plan.preparations().forEach(new RefusalPreview(open, forecast.untouched())::run));
            return describe(selected.star(), forecast, plan);
        }
    }

    private List<String> staging(Staging source, List<String> units, StagingForecast forecast) {
        if (source.transform().isEmpty()) {
            return Lists.map(units, unit -> StepText.comment("reads " + unit));
        }
        List<StagedBatch> batches = forecast.state().batchesOf(source.name());
        String words = batches.size() > 1
                ? "redoes only the rows that the changes of " + String.join(", ", source.needs())
                        + " reach, or else all of them, as follows; it passes on only the rows that differ"
                : "redoes all of its rows, since it is new or was edited";
        SqlStatement insert = source.transform()
                .get()
                .insert(
                        source.table(),
                        batches.get(batches.size() - 1).id(),
                        build.backend().dialect());
        return StepText.of(List.of(Step.note(words), Step.run(insert)));
    }

    private Preview describe(Star star, StagingForecast forecast, Plan plan) {
        List<Preview.Task> tasks = new ArrayList<>();
        Map<String, Staging> sources = Maps.by(star.sources(), Staging::tableName);
        forecast.reads()
                .forEach((table, units) -> tasks.add(
                        new Preview.Task(Ledger.stepOf(table), staging(Maps.get(sources, table), units, forecast))));
        if (tasks.isEmpty() && isRoutine(plan)) {
            String note =
                    "nothing to do but refresh these marts, as every build does: they may read the clock or your own tables";
            tasks.add(new Preview.Task("the star", List.of(StepText.comment(note))));
        }
        plan.tasks().forEach(task -> tasks.add(new Preview.Task(task.name(), StepText.of(task.steps()))));
        return new Preview(Lists.filter(tasks, task -> !task.statements().isEmpty()));
    }
}
