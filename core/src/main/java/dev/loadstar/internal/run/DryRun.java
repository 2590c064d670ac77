package dev.loadstar.internal.run;

import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.ProjectScripts;
import dev.loadstar.internal.engine.store.RunLog;
import dev.loadstar.internal.engine.store.Schemas;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.Migrate;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.StepText;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.stage.StagingForecast;
import dev.loadstar.internal.stage.relation.TableFinder;
import dev.loadstar.internal.stage.scan.SourceScanner;
import dev.loadstar.internal.stage.scan.StagingOptions;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import dev.loadstar.run.Preview;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.source.SourceContext;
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
        List<Step> steps =
                plan.tasks().stream().flatMap(task -> task.steps().stream()).toList();
        return steps.stream().anyMatch(Write.Refresh.class::isInstance)
                && steps.stream()
                        .allMatch(step -> step instanceof Write.Refresh refresh
                                ? !refresh.surely()
                                : step instanceof Step.When when
                                        && when.condition() instanceof Condition.InputsChanged);
    }

    private Preview preview(Optional<Session> session, State stored) {
        Model model = build.model();

        session.ifPresent(build::requireOwnership);
        ProjectScripts scripts = ProjectScripts.read(build.project());
        Migrate.Scripts due = new Migrate.Scripts(
                scripts.scripts(), session.map(scripts::pending).orElse(scripts.scripts()));
        LocalDateTime now = build.asOf();
        // A refresh would replace the downloads that the next build reads.
        SourceContext context = new SourceContext(build.project(), model.timezone(), false, build.progress());
        StagingOptions staging = build.staging(now);
        TableFinder finder = session.map(open -> TableFinder.staging(open, build.home()))
                .orElseGet(() -> TableFinder.looking(build.backend(), build.home()));
        try (SourceScanner survey =
                new SourceScanner(model, context, stored, staging, build.backend()::name, Optional.of(finder))) {
            Journal unread =
                    new Journal(build.backend().name(), build.warehouse().description(), Progress.SILENT);
            Star whole = build.resolve(
                    survey,
                    () -> session.map(open -> new StateStore(open).stagedSchemas(stored.relations()))
                            .orElse(Map.of()),
                    build.progress()::warned);
            Star star = build.selected(whole, survey, stored, unread);
            StagingForecast forecast = new StagingForecast(star.sources(), survey, stored, staging, session);
            long run = session.map(RunLog::last).orElse(0L) + 1;
            Plan plan = Planning.read(build, session, new Build.Selected(whole, star, now), forecast.state(), run, due)
                    .plan();
            session.ifPresent(open -> plan.preparations().forEach(new RefusalPreview(open, forecast.untouched())::run));
            List<Preview.Task> tasks = new ArrayList<>();
            forecast.reads()
                    .forEach((table, units) -> tasks.add(new Preview.Task(
                            Ledger.stepOf(table),
                            units.stream()
                                    .map(unit -> StepText.comment("reads " + unit))
                                    .toList())));
            if (tasks.isEmpty() && isRoutine(plan)) {
                tasks.add(
                        new Preview.Task(
                                "the star",
                                List.of(
                                        StepText.comment(
                                                "nothing to do but refresh these marts, as every build does: they may read the clock or your own tables"))));
            }
            for (Plan.Task task : plan.tasks()) {
                tasks.add(new Preview.Task(task.name(), StepText.of(task.steps())));
            }
            return new Preview(
                    tasks.stream().filter(task -> !task.statements().isEmpty()).toList());
        }
    }
}
