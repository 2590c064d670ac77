package dev.loadstar.internal.plan;

import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Hierarchy;
import dev.loadstar.internal.plan.bridge.AncestorLoad;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.state.Published.Basis;
import java.util.List;
import java.util.Optional;

/** Plans a hierarchy, which follows all else that can change its dimension: the facts may infer members, or let go of versions. */
record HierarchyPlanner(Hierarchy node) implements NodePlanner {
    @Override
    public Basis basis(DefinitionFingerprints fingerprints) {
        return fingerprints.of(node);
    }

    @Override
    public void plan(PlanBuilder plan) {
        Dimension.Minted dimension = node.dimension();
        boolean whole = plan.scopes.isWhole(node);
        boolean changed = whole
                || plan.scopes.mayChange(dimension)
                || (dimension.tracking().infers() && new Referrers(plan, dimension).mayChange());
        if (whole && !plan.schema.creates(node.tableName())) {
            plan.oldFacts.add(Write.deleteAll(node.table()));
        }
        if (changed) {
            SqlContext sql = plan.sql();
            List<String> words = whole
                    ? PartLoad.words(plan, node)
                    : List.of("redoes only the members that come, go or get another parent, and those below them");
            Step load = new Step.Later(words, List::of, loading -> new AncestorLoad(sql, node, loading, whole).run());
            plan.finishing.add(PlanBuilder.loading(node, List.of(load), Optional.empty()));
        }
        plan.finishing.add(PlanBuilder.checking(
                dimension, plan.declaredChecks(dimension, plan.fingerprints.of(dimension), changed)));
        plan.finish(node, basis(plan.fingerprints));
    }
}
