package dev.loadstar.internal.plan;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Edge;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.dimension.KeptKeys;
import dev.loadstar.internal.plan.dimension.LentColumns;
import dev.loadstar.internal.plan.dimension.NearMisses;
import dev.loadstar.internal.plan.history.FailedVersions;
import dev.loadstar.internal.plan.history.HistoryChange;
import dev.loadstar.internal.plan.history.HistoryLoss;
import dev.loadstar.internal.plan.history.HistorySteps;
import dev.loadstar.internal.plan.history.MemberRemoval;
import dev.loadstar.internal.plan.history.Observations;
import dev.loadstar.internal.plan.history.Redating;
import dev.loadstar.internal.plan.load.MemberSteps;
import dev.loadstar.internal.plan.scope.Delta;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Published.Basis;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Plans a dimension with minted keys. Its rows are never deleted and loaded again, since its keys must not change. */
record DimensionPlanner(Dimension.Minted node) implements NodePlanner {
    @Override
    public Basis basis(DefinitionFingerprints fingerprints) {
        return fingerprints.of(node);
    }

    @Override
    public Delta delta(Scopes scopes, Published reader, Edge edge) {
        if (scopes.lacksRows(node)) {
            return new Delta.Everything("lacks its members");
        }
        boolean readerIsBehind = !scopes.state()
                .publishedOf(node.tableName())
                .map(own -> own.stamp().of(LentColumns.usedBy(reader, node.tableName())))
                .equals(Optional.ofNullable(reader.seen().get(node.tableName())));
        return readerIsBehind || scopes.mayChange(node) || (node.tracking().infers() && scopes.anyPending())
                ? Delta.MEMBERS
                : Delta.NOTHING;
    }

    /** A release that recorded no rules kept the members whose rows it dropped. After loads in parts, no count tells whether it did. */
    @Override
    public boolean needsRepair(Published before) {
        boolean inParts = node.pipeline().input() instanceof Staging source && source.mode() != IncrementalMode.WHOLE;
        boolean dropped = before.intake().rejected() > 0
                || before.intake().filtered().values().stream().anyMatch(rows -> rows > 0);
        return before.basis().terms().isEmpty()
                && (inParts || dropped)
                && (node.removesMembers() || !node.pipeline().rules().isEmpty());
    }

    @Override
    public void plan(PlanBuilder plan) {
        String table = node.tableName();
        Basis basis = basis(plan.fingerprints);
        boolean rekeyed = isRekeyed(plan, basis);
        plan.emptyOnRebuild(node);
        if (plan.scopes.mayChange(node)) {
            load(plan, rekeyed);
        }
        boolean startsOver = plan.request.rebuild() || plan.schema.creates(table);
        if (startsOver || !hasHistory()) {
            forgetHistory(plan, table);
        }
        if (startsOver
                || (rekeyed && plan.request.allowLoss())
                || plan.schema
                        .emptying(table)
                        .filter(empty -> !empty.keepsCurrent())
                        .isPresent()) {
            forgetKeys(plan, table);
        }
        check(plan, basis);
        plan.finish(node, HistoryChange.isDatedByBuilds(node) ? basis.asOf(plan.request.now()) : basis);
    }

    /** Forgets what the control tables hold for a dimension that the model no longer has. */
    static void retire(PlanBuilder plan, String table) {
        forgetHistory(plan, table);
        forgetKeys(plan, table);
        plan.cleanup.add(plan.sql().forget(ControlTable.WAITING, table));
    }

    /** Whether its natural key is computed in another way. A key of another type is the migration's business. */
    private boolean isRekeyed(PlanBuilder plan, Basis basis) {
        return !plan.request.rebuild()
                && plan.state
                        .existing(node.tableName())
                        .filter(old -> keyTypes(old).equals(keyTypes(node.table())))
                        .isPresent()
                && HistoryChange.published(node, plan.state)
                        .filter(old -> !old.basis().key().equals(basis.key()))
                        .isPresent();
    }

    private static List<Type> keyTypes(Table table) {
        return Lists.map(table.naturalKey(), name -> table.column(name).type());
    }

    private void load(PlanBuilder plan, boolean rekeyed) {
        Request request = plan.request;
        Optional<Published> published = HistoryChange.published(node, plan.state);
        HistoryChange history =
                HistoryChange.of(node, new DefinitionFingerprints(plan.state).of(node), plan.star, plan.state);
        SqlContext sql = plan.sql();
        // Of a key's rows, the last in source order wins.
        List<Expression.Reference> alsoRead =
                Lists.concat(history.earlierReferences(), node.junk() ? List.of() : List.of(Input.ROW));
        Function<InputRows, MemberSteps> steps = input -> new MemberSteps(sql, node, input.with(alsoRead));
        MemberSteps whole = steps.apply(plan.input(node));
        plan.state.existing(node.tableName()).ifPresent(stored -> refuseLoss(plan, history, stored, whole, rekeyed));
        if (hasHistory() && !request.rebuild() && Redating.isDue(published, request)) {
            plan.loads.add(PlanBuilder.task(
                    "redate ", node, new Redating(plan.sql(), node, request).steps(), Optional.empty()));
        }
        Referrers referrers = new Referrers(plan, node);
        MemberRemoval removal = new MemberRemoval(plan.sql(), node, referrers.withRows());
        // Under history, a row that does not load is no version, and takes none away.
        Optional<MemberRemoval> ofDropped = Optional.of(removal)
                .filter(any -> node.removesMembers()
                        && !(hasHistory() && hadHistory(plan, node.tableName()))
                        && published.isPresent()
                        && !request.rebuild());
        List<Step> load = Lists.concat(
                plan.scopes.isReshaped(node) ? whole.fillTrackingColumns() : List.of(),
                plan.scopes.needsRepair(node) ? whole.removeDropped(ofDropped) : List.of(),
                removeFailedVersions(plan, history, whole, removal),
                new MemberLoad(plan, sql, node)
                        .steps(input -> new LentColumns(sql, node)
                                .watchedThrough(steps.apply(input)
                                        .load(history, request.now(), rekeyed && request.allowLoss(), ofDropped))));
        plan.loads.add(PlanBuilder.loading(node, referrers.keptValidThrough(load), whole.suspects()));
    }

    /** Facts infer members and let go of closed versions, so such a dimension is measured and checked after them. */
    private void check(PlanBuilder plan, Basis basis) {
        boolean inferredInto = node.tracking().infers() && new Referrers(plan, node).mayChange();
        boolean changed = plan.scopes.mayChange(node) || inferredInto;
        // A check may read what the hierarchy fills in, so that runs them.
        List<Step> checks = node.parent().isEmpty() ? plan.declaredChecks(node, basis, changed) : List.of();
        if (changed && (hasHistory() || inferredInto)) {
            List<Step> whole = Lists.concat(
                    hasHistory() ? List.of(HistorySteps.deleteClosed(node.table())) : List.of(),
                    new DimensionSql(plan.sql(), node)
                            .measure(
                                    plan.scopes.isReshaped(node)
                                            ? 0
                                            : plan.sql().highestKey(node)),
                    new NearMisses(plan.sql(), node).warnOfInferred());
            plan.finishing.add(PlanBuilder.checking(
                    node, Lists.concat(new MemberLoad(plan, plan.sql(), node).end(whole), checks)));
        } else {
            plan.loads.add(PlanBuilder.checking(node, checks));
        }
    }

    /** Refuses to discard members or versions unasked. */
    private void refuseLoss(PlanBuilder plan, HistoryChange history, Table stored, MemberSteps steps, boolean rekeyed) {
        Request request = plan.request;
        HistoryLoss loss = new HistoryLoss(plan.sql(), stored, history);
        List<Step> refusals = new ArrayList<>();
        if (request.rebuild() && hadHistory(plan, stored.name())) {
            refusals.add(loss.byRebuild());
        } else if (history.ruleChange().redated()) {
            refusals.add(loss.byLatest());
            plan.cleanup.add(loss.forgetDates());
        }
        if ((request.rebuild() || rekeyed) && stored.columns().containsAll(node.naturalKey())) {
            refusals.addAll(steps.refuseLoss(stored, rekeyed));
        } else if (request.rebuild()
                && !request.allowLoss()
                && plan.state
                        .publishedOf(stored.name())
                        .filter(old -> old.rows() > 0)
                        .isPresent()) {
            throw Fault.MODEL.failure(
                    "The key of " + stored.name()
                            + " has a new name or type, so there is no telling whether --rebuild would discard members.\nBuild once without --rebuild, or add --allow-loss.");
        }
        if (stored.columns().contains(Tracking.IS_INFERRED)
                && !node.table().columns().contains(Tracking.IS_INFERRED)) {
            // Without the flag, inferred members would pass for real ones. The rows that found them become orphans
            // again.
            Sql inferred = Sql.name(Tracking.IS_INFERRED.name());
            plan.cleanup.addAll(new Referrers(plan, node).pointAwayFrom(inferred));
            plan.cleanup.add(new Write.Delete(stored, Optional.of(inferred)));
        }
        plan.refusals.add(
                PlanBuilder.task("gather ", node, request.allowLoss() ? List.of() : refusals, steps.suspects()));
    }

    /** Refuses an edit of the rules that would remove versions, or gives the steps that remove them. */
    private List<Step> removeFailedVersions(
            PlanBuilder plan, HistoryChange history, MemberSteps steps, MemberRemoval removal) {
        Optional<Table> stored = plan.state
                .existing(node.tableName())
                .filter(table -> !plan.request.rebuild()
                        && plan.schema.emptying(table.name()).isEmpty()
                        && FailedVersions.mayExist(history, table));
        if (stored.isEmpty()) {
            return List.of();
        }
        FailedVersions failed = steps.failedVersions(history, stored.get());
        plan.refusals.add(PlanBuilder.task(
                "judge the versions of ",
                node,
                Lists.concat(failed.find(), plan.request.allowLoss() ? List.of() : List.of(failed.refuse())),
                steps.suspects()));
        return List.of(removal.of(failed.name()), plan.sql().dropWork(failed.name()));
    }

    private boolean hasHistory() {
        return node.tracking().history().isPresent();
    }

    private static boolean hadHistory(PlanBuilder plan, String table) {
        return plan.state
                .publishedOf(table)
                .filter(old -> old.basis().hasHistory())
                .isPresent();
    }

    private static void forgetHistory(PlanBuilder plan, String table) {
        if (hadHistory(plan, table)) {
            plan.cleanup.add(Observations.forget(plan.sql(), table, Sql.raw("1 = 1")));
        }
    }

    private static void forgetKeys(PlanBuilder plan, String table) {
        if (plan.state.publishedOf(table).isPresent()) {
            plan.cleanup.addAll(KeptKeys.forget(plan.sql(), table));
        }
    }
}
