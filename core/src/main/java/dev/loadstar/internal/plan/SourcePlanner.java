package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Edge;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.plan.check.DeclaredChecks;
import dev.loadstar.internal.plan.check.KeyClaim;
import dev.loadstar.internal.plan.delta.StagedChanges;
import dev.loadstar.internal.plan.delta.TooWide;
import dev.loadstar.internal.plan.scope.Delta;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Sizes;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Published.Basis;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** A source is staged before the plan is made, so all that is left is to check it and to publish its batches. */
record SourcePlanner(Staging node) implements NodePlanner {
    @Override
    public Basis basis(DefinitionFingerprints fingerprints) {
        return fingerprints.of(node);
    }

    /**
     * What is staged less what the reader consumed, and never what this run read: so a failed build loses nothing. Which rows
     * have gone is known only against what was last published, and so not for a reader that {@code --select} has left behind.
     */
    @Override
    public Delta delta(Scopes scopes, Published reader, Edge edge) {
        State state = scopes.state();
        List<StagedBatch> staged = state.batchesOf(node.name());
        Set<Long> consumed = reader.basis().batches();
        Set<Long> gone = new HashSet<>(consumed);
        state.batches().values().forEach(batches -> batches.forEach(batch -> gone.remove(batch.id())));
        Set<Long> untraced = new HashSet<>(gone);
        state.batches()
                .keySet()
                .forEach(source -> state.publishedOf(TableNames.staging(source))
                        .ifPresent(table -> untraced.removeAll(table.basis().batches())));
        List<StagedBatch> kept = Lists.filter(staged, batch -> consumed.contains(batch.id()));
        Optional<Published> level = state.publishedOf(node.tableName())
                .filter(own ->
                        untraced.isEmpty() && consumed.containsAll(own.basis().batches()));
        if (level.isEmpty() && (!gone.isEmpty() || (node.transform().isPresent() && kept.size() < staged.size()))) {
            return new Delta.Everything("has lost rows since this was last loaded, and they were not kept");
        }
        Delta.Batches read = Delta.Batches.none(kept);
        Delta.Batches delta =
                level.map(own -> since(own, staged)).orElse(new Delta.Batches(staged, read.last(), read.consumed()));
        if (delta.isEmpty()) {
            return Delta.NOTHING;
        }
        // Old rows may have been edited by hand, and then do not tell what was loaded from them.
        if (scopes.request().refresh() && (delta.removedRows() > 0 || node.mode() == IncrementalMode.WATERMARK)) {
            return new Delta.Everything("has rows that --refresh replaces");
        }
        boolean isMostlyNew = kept.isEmpty() || Sizes.areMost(delta.addedRows(), delta.size());
        return isMostlyNew && edge.kind() == Edge.Kind.READS
                ? new Delta.Everything(kept.isEmpty() ? "is read anew" : "is mostly new")
                : delta;
    }

    private static Delta.Batches since(Published published, List<StagedBatch> staged) {
        return new Delta.Batches(staged, published.basis().batches().stream().reduce(0L, Math::max), published.rows());
    }

    @Override
    public void plan(PlanBuilder plan) {
        Table table = node.table();
        Basis basis = basis(plan.fingerprints);
        Optional<Published> before = plan.state.publishedOf(table.name());
        boolean changed = !before.map(Published::basis).equals(Optional.of(basis));
        Optional<Published> passed = before.filter(
                old -> old.basis().checks().equals(basis.checks()) && !Sizes.isSmall(plan.fingerprints.size(node)));
        Optional<Function<Loading, Optional<TableChange>>> change = passed.map(
                        old -> since(old, plan.state.batchesOf(node.name())))
                .filter(delta -> !Sizes.areMost(delta.addedRows(), delta.size()))
                .map(delta -> loading -> TooWide.unless(() ->
                        StagedChanges.of(loading.workspace(), table, delta).change()));
        SqlContext sql = plan.sql();
        plan.refusals.add(PlanBuilder.checking(
                node,
                Lists.concat(
                        changed ? new KeyClaim(sql, node).steps(change) : List.of(),
                        new DeclaredChecks(plan.request, sql, node).steps(changed, change))));
        Published staged = new Published(
                basis,
                plan.fingerprints.size(node),
                Published.LookupState.NONE,
                0,
                Map.of(),
                Map.of(),
                plan.fingerprints.intake(node),
                before.map(Published::tallies).orElse(Map.of()));
        plan.outcomes.add(new Plan.Outcome(table, basis, Optional.of(staged), List.of()));
    }
}
