package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Edge;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.plan.check.CheckSteps;
import dev.loadstar.internal.plan.check.DeclaredChecks;
import dev.loadstar.internal.plan.scope.Delta;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Published.Basis;
import dev.loadstar.sql.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A source is staged before the plan is made, so all that is left is to check it and to publish its batches. */
record SourcePlanner(Staging node) implements NodePlanner {
    @Override
    public Basis basis(DefinitionFingerprints fingerprints) {
        return fingerprints.of(node);
    }

    /** What is staged less what the reader consumed, and never what this run read: so a failed build loses nothing. */
    @Override
    public Delta delta(Scopes scopes, Published reader, Edge edge) {
        Set<Long> added = new DefinitionFingerprints(scopes.state()).batches(List.of(node));
        added.removeAll(reader.basis().batches());
        // A reader records of its batches only which were joined, and not their sources.
        Set<Long> removed = new HashSet<>(reader.basis().batches());
        removed.removeIf(batch -> reader.basis().joined().contains(batch) != (edge.kind() == Edge.Kind.JOINS));
        scopes.state().batches().values().forEach(staged -> staged.forEach(batch -> removed.remove(batch.id())));
        if (added.isEmpty() && removed.isEmpty()) {
            return Delta.NOTHING;
        }
        return node.mode() == IncrementalMode.WHOLE ? Delta.EVERYTHING : new Delta.Batches(added, removed);
    }

    @Override
    public void plan(PlanBuilder plan) {
        Table table = node.table();
        Basis basis = basis(plan.fingerprints);
        boolean changed =
                !plan.state.publishedOf(table.name()).map(Published::basis).equals(Optional.of(basis));
        plan.refusals.add(PlanBuilder.checking(
                node,
                Lists.concat(
                        changed ? new CheckSteps(plan.sql(), table).claimedKey(node) : List.of(),
                        new DeclaredChecks(plan.request, plan.sql(), table, InputSql.located(node))
                                .steps(node.checks(), changed))));
        Published staged = new Published(
                basis,
                plan.fingerprints.size(node),
                Published.LookupState.NONE,
                0,
                Map.of(),
                Map.of(),
                plan.fingerprints.intake(node));
        plan.outcomes.add(new Plan.Outcome(table, basis, Optional.of(staged), List.of()));
    }
}
