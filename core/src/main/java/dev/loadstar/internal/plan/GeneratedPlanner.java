package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Edge;
import dev.loadstar.internal.plan.dimension.CalendarSteps;
import dev.loadstar.internal.plan.dimension.ClockSteps;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.scope.Delta;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Published.Basis;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Plans a calendar or a clock, whose members are computed and not read. */
record GeneratedPlanner(Dimension node) implements NodePlanner {
    @Override
    public Basis basis(DefinitionFingerprints fingerprints) {
        return fingerprints.of(node);
    }

    /** Its keys are computed too, so new members change no lookup. */
    @Override
    public Delta delta(Scopes scopes, Published reader, Edge edge) {
        return scopes.lacksRows(node) ? new Delta.Everything("lacks its members") : Delta.NOTHING;
    }

    @Override
    public void plan(PlanBuilder plan) {
        Referrers referrers = new Referrers(plan, node);
        plan.emptyOnRebuild(node);
        boolean changed = plan.scopes.mayChange(node);
        List<Step> finishing = new ArrayList<>();
        if (node instanceof Dimension.Calendar calendar) {
            CalendarSteps steps = new CalendarSteps(plan.sql(), calendar);
            plan.loads.add(PlanBuilder.loading(
                    node,
                    referrers.keptValidThrough(changed ? explained(plan, steps.create()) : List.of()),
                    Optional.empty()));
            changed |= calendar.grows() && referrers.mayChange();
            finishing.addAll(changed ? steps.markHolidays() : List.of());
        } else if (changed) {
            plan.loads.add(PlanBuilder.loading(
                    node,
                    referrers.keptValidThrough(
                            explained(plan, new ClockSteps(plan.sql(), (Dimension.Clock) node).create())),
                    Optional.empty()));
        }
        finishing.addAll(changed ? new DimensionSql(plan.sql(), node).measure() : List.of());
        Basis basis = basis(plan.fingerprints);
        plan.finishing.add(
                PlanBuilder.checking(node, Lists.concat(finishing, plan.declaredChecks(node, basis, changed))));
        plan.finish(node, basis);
    }

    private List<Step> explained(PlanBuilder plan, List<Step> load) {
        return Lists.concat(Lists.map(PartLoad.words(plan, node), Step::note), load);
    }
}
