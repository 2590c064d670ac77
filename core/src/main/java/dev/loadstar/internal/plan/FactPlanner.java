package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.plan.load.FactSteps;
import dev.loadstar.internal.plan.rows.Lookups;
import dev.loadstar.internal.plan.scope.Delta;
import dev.loadstar.internal.plan.scope.LoadScope;
import dev.loadstar.internal.plan.scope.Reach;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.state.Published.Basis;
import java.util.List;
import java.util.Optional;

/** A fact is loaded by deleting the rows of its scope, and inserting them again. */
record FactPlanner(Fact node) implements NodePlanner {
    @Override
    public Basis basis(DefinitionFingerprints fingerprints) {
        return fingerprints.of(node);
    }

    @Override
    public LoadScope scope(Delta.Batches input, SqlContext sql) {
        return new Reach(sql, node.source(), node.pipeline(), input).of(node).orElse(LoadScope.ALL);
    }

    @Override
    public void plan(PlanBuilder plan) {
        if (plan.scopes.isWhole(node) && !plan.schema.creates(node.tableName())) {
            plan.oldFacts.add(new Write.Delete(node.table(), Optional.empty()));
        }
        boolean changed = plan.scopes.mayChange(node);
        if (changed) {
            List<Step> load = plan.scoped(
                    node,
                    List.of(Lookups.recordDimensionState(node.lookups())),
                    scope ->
                            Lists.concat(delete(plan, scope), steps(plan, scope).load(scope)));
            plan.loads.add(
                    PlanBuilder.loading(node, load, steps(plan, LoadScope.ALL).suspects()));
        }
        Basis basis = basis(plan.fingerprints);
        plan.loads.add(PlanBuilder.checking(node, plan.declaredChecks(node, basis, changed)));
        plan.finish(node, basis);
    }

    /** A fact that is known to be loaded whole was emptied before the migration. */
    private List<Step> delete(PlanBuilder plan, LoadScope scope) {
        if (scope instanceof LoadScope.Part part) {
            return part.stale().isPresent() ? List.of(new Write.Delete(node.table(), part.stale())) : List.of();
        }
        return plan.scopes.isWhole(node) ? List.of() : List.of(new Write.Delete(node.table(), Optional.empty()));
    }

    private FactSteps steps(PlanBuilder plan, LoadScope scope) {
        return new FactSteps(plan.sql(), node, plan.input(node, scope));
    }
}
