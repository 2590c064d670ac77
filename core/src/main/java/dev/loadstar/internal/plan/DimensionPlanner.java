package dev.loadstar.internal.plan;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.history.FailedVersions;
import dev.loadstar.internal.plan.history.HistoryChange;
import dev.loadstar.internal.plan.history.HistoryLoss;
import dev.loadstar.internal.plan.history.HistorySteps;
import dev.loadstar.internal.plan.history.MemberRemoval;
import dev.loadstar.internal.plan.history.Observations;
import dev.loadstar.internal.plan.history.Redating;
import dev.loadstar.internal.plan.rows.CalendarSteps;
import dev.loadstar.internal.plan.rows.ClockSteps;
import dev.loadstar.internal.plan.rows.DimensionSql;
import dev.loadstar.internal.plan.rows.KeptKeys;
import dev.loadstar.internal.plan.rows.NearMisses;
import dev.loadstar.internal.plan.schema.SchemaDiff;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.scope.LoadScope;
import dev.loadstar.internal.plan.step.FallibleExpressions;
import dev.loadstar.internal.plan.step.Plan.Outcome;
import dev.loadstar.internal.plan.step.Plan.Task;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Published.Basis;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Puts a dimension's refusals, load and checks on the agenda. */
record DimensionPlanner(
        Star star,
        State state,
        Request request,
        SchemaDiff schema,
        DefinitionFingerprints bases,
        Scopes scopes,
        PlanBuilder agenda) {
    void plan(Dimension dimension) {
        if (dimension instanceof Dimension.Minted minted) {
            minted(minted);
        } else {
            generated(dimension);
        }
    }

    private void minted(Dimension.Minted dimension) {
        Table table = dimension.table();
        Basis basis = bases.of(dimension);
        Optional<Published> published = HistoryChange.published(dimension, state);
        HistoryChange history = HistoryChange.of(dimension, star, state);
        // A key of another type is the migration's business.
        boolean sameTypes = state.existing(table.name())
                .map(old -> old.naturalKey().stream()
                        .map(name -> old.column(name).type())
                        .toList())
                .equals(Optional.of(table.naturalKey().stream()
                        .map(name -> table.column(name).type())
                        .toList()));
        boolean rekeyed = sameTypes
                && !request.rebuild()
                && published
                        .filter(old -> !old.basis().key().equals(basis.key()))
                        .isPresent();
        boolean versioned = dimension.upkeep().history().isPresent();
        Function<LoadScope, MemberSteps> steps = scope -> new MemberSteps(
                agenda.writer(),
                dimension,
                InputRows.of(
                                scope,
                                dimension.upkeep().isDated(),
                                bases.size(dimension.pipeline().input()))
                        .with(history.earlierReferences()));
        if (scopes.mayChange(table)) {
            MemberSteps whole = steps.apply(LoadScope.ALL);
            state.existing(table.name()).ifPresent(stored -> protect(history, stored, whole, rekeyed));
            if (versioned && !request.rebuild() && Redating.isDue(published, request.now())) {
                agenda.loads.add(new Task(
                        "redate " + table.name(),
                        Optional.of(table.name()),
                        new Redating(agenda.writer(), dimension, request.now()).steps(),
                        Optional.empty()));
            }
            MemberRemoval removal = new MemberRemoval(agenda.writer(), dimension, referrers(table));
            // Under history, a row that does not load is no version, and takes none away.
            Optional<MemberRemoval> ofDropped = Optional.of(removal)
                    .filter(any -> dimension.removesMembers()
                            && !(versioned && hadHistory(table.name()))
                            && published.isPresent()
                            && !request.rebuild());
            List<Step> first = Lists.concat(
                    scopes.isReshaped(table) ? whole.fillUpkeep() : List.of(),
                    scopes.isUnsifted(table) ? whole.catchUp(ofDropped) : List.of(),
                    removeFailedVersions(history, whole, removal));
            List<Step> load = agenda.scoped(
                    table,
                    dimension.lookups(),
                    scope ->
                            steps.apply(scope).load(history, request.now(), rekeyed && request.allowLoss(), ofDropped));
            agenda.loads.add(loading(table, Lists.concat(first, load), whole.suspects()));
        }
        if (request.rebuild() || schema.creates(table.name()) || !versioned) {
            forgetHistory(table.name());
        }
        if (request.rebuild()
                || schema.creates(table.name())
                || (rekeyed && request.allowLoss())
                || schema.emptying(table.name())
                        .filter(empty -> !empty.keepsCurrent())
                        .isPresent()) {
            forgetKeys(table.name());
        }
        boolean inferredInto = dimension.upkeep().infers() && isUsedByAChange(table);
        boolean changed = scopes.mayChange(table) || inferredInto;
        List<Step> checks = agenda.declared(table, dimension.checks(), basis, changed);
        if (changed && (versioned || inferredInto)) {
            agenda.after.add(PlanBuilder.checking(
                    table,
                    Lists.concat(
                            versioned ? List.of(HistorySteps.deleteClosed(table)) : List.of(),
                            new DimensionSql(agenda.writer(), dimension)
                                    .measure(
                                            scopes.isReshaped(table)
                                                    ? 0
                                                    : agenda.writer().highestKey(dimension)),
                            new NearMisses(agenda.writer(), dimension).doubtInferred(),
                            checks)));
        } else {
            agenda.loads.add(PlanBuilder.checking(table, checks));
        }
        agenda.outcome(
                table,
                HistoryChange.isDatedByBuilds(dimension) ? basis.asOf(request.now()) : basis,
                dimension.pipeline());
    }

    /** Refuses to discard members or versions unasked. */
    private void protect(HistoryChange history, Table stored, MemberSteps steps, boolean rekeyed) {
        Dimension.Minted dimension = history.dimension();
        HistoryLoss loss = new HistoryLoss(agenda.writer(), stored, history);
        List<Step> refusals = new ArrayList<>();

        if (request.rebuild() && hadHistory(stored.name())) {
            refusals.add(loss.byRebuild());
        } else if (history.terms().redated()) {
            refusals.add(loss.byLatest());
            agenda.shedding.add(loss.forgetDates());
        }
        if ((request.rebuild() || rekeyed) && stored.columns().containsAll(dimension.naturalKey())) {
            refusals.addAll(steps.refuseLoss(stored, rekeyed));
        } else if (request.rebuild()
                && !request.allowLoss()
                && state.publishedOf(stored.name())
                        .filter(old -> old.rows() > 0)
                        .isPresent()) {
            throw new LoadstarException(
                    Fault.MODEL,
                    "The key of " + stored.name()
                            + " has a new name or type, so there is no telling whether --rebuild would discard members.\nBuild once without --rebuild, or add --allow-loss.");
        }
        if (stored.columns().contains(Tracking.IS_INFERRED)
                && !dimension.table().columns().contains(Tracking.IS_INFERRED)) {
            // Without the flag they would pass for real members. Their rows become orphans again.
            Sql inferred = Sql.name(Tracking.IS_INFERRED.name());
            agenda.shedding.addAll(Lists.concat(
                    release(stored, inferred, false), List.of(new Write.Delete(stored, Optional.of(inferred)))));
        }
        agenda.before.add(new Task(
                "gather " + stored.name(),
                Optional.of(stored.name()),
                request.allowLoss() ? List.of() : refusals,
                steps.suspects()));
    }

    /** Refuses an edit of the rules that would remove versions, or gives the steps that remove them. */
    private List<Step> removeFailedVersions(HistoryChange history, MemberSteps steps, MemberRemoval removal) {
        Optional<Table> stored = state.existing(history.dimension().table().name())
                .filter(table -> !request.rebuild()
                        && schema.emptying(table.name()).isEmpty()
                        && FailedVersions.mayExist(history, table));
        if (stored.isEmpty()) {
            return List.of();
        }
        FailedVersions failed = steps.failedVersions(history, stored.get());
        agenda.before.add(new Task(
                "judge the versions of " + stored.get().name(),
                Optional.of(stored.get().name()),
                Lists.concat(failed.find(), request.allowLoss() ? List.of() : List.of(failed.refuse())),
                steps.suspects()));
        return List.of(removal.of(failed.name()), agenda.writer().dropWork(failed.name()));
    }

    /** The tables that point at a dimension when it is loaded. A fact that is loaded whole is empty by then. */
    private List<Table> referrers(Table dimension) {
        return star.starTables().stream()
                .filter(user ->
                        user.references().stream().anyMatch(key -> key.table().equals(dimension.name())))
                .filter(user ->
                        user.kind() != Table.Kind.FACT || !scopes.of(user).equals(LoadScope.ALL))
                .toList();
    }

    /** Forgets the keys that are noted for a dimension that goes. */
    void retire(String table) {
        forgetKeys(table);
        agenda.shedding.add(agenda.writer().forget(ControlTable.WAITING, table));
    }

    private void forgetKeys(String table) {
        if (state.publishedOf(table).isPresent()) {
            agenda.shedding.addAll(KeptKeys.forget(agenda.writer(), table));
        }
    }

    private boolean hadHistory(String table) {
        return state.publishedOf(table).filter(old -> old.basis().hasHistory()).isPresent();
    }

    void forgetHistory(String table) {
        if (hadHistory(table)) {
            agenda.shedding.add(Observations.forget(agenda.writer(), table, Sql.raw("1 = 1")));
        }
    }

    private boolean isUsedByAChange(Table dimension) {
        return star.starTables().stream()
                .anyMatch(user -> scopes.mayChange(user)
                        && user.references().stream()
                                .anyMatch(key -> key.table().equals(dimension.name())));
    }

    private void generated(Dimension dimension) {
        Table table = dimension.table();
        boolean changed = scopes.mayChange(table);
        List<Step> finishing = new ArrayList<>();
        if (dimension instanceof Dimension.Calendar calendar) {
            CalendarSteps steps = new CalendarSteps(agenda.writer(), calendar);
            agenda.loads.add(loading(table, changed ? steps.create() : List.of(), Optional.empty()));
            changed |= calendar.grows() && isUsedByAChange(table);
            finishing.addAll(changed ? steps.markHolidays() : List.of());
        } else if (changed) {
            agenda.loads.add(loading(
                    table, new ClockSteps(agenda.writer(), (Dimension.Clock) dimension).create(), Optional.empty()));
        }
        finishing.addAll(changed ? new DimensionSql(agenda.writer(), dimension).measure() : List.of());
        agenda.after.add(PlanBuilder.checking(
                table,
                Lists.concat(finishing, agenda.declared(table, dimension.checks(), bases.of(dimension), changed))));
        agenda.outcomes.add(new Outcome(table, bases.of(dimension), agenda.previous(table), List.of()));
    }

    private Task loading(Table table, List<Step> steps, Optional<FallibleExpressions> suspects) {
        List<Step> all =
                new ArrayList<>(schema.creates(table.name()) ? release(table, Sql.raw("1 = 1"), true) : List.of());
        for (Step step : steps) {
            if (step instanceof Write.Delete delete) {
                delete.condition().ifPresent(condition -> all.addAll(release(table, condition, false)));
            }
            all.add(step);
        }
        return PlanBuilder.loading(table, all, suspects);
    }

    /**
     * Points other dimensions away from members that go, or are gone. Those dimensions load next, and find their
     * members again; facts need none of this, since they are emptied first.
     */
    private List<Step> release(Table parent, Sql condition, boolean gone) {
        List<Step> steps = new ArrayList<>();
        for (Dimension child : star.all(Dimension.class)) {
            for (Table.ForeignKey key : child.table().references()) {
                if (key.table().equals(parent.name())) {
                    Sql column = Sql.name(key.column());
                    Sql affected = gone
                            ? condition
                            : Sql.of(
                                    "{} in (select {} from {} where {})",
                                    column,
                                    Sql.name(key.key()),
                                    Sql.table(parent.name()),
                                    condition);
                    steps.add(Step.run(SqlStatement.update(Sql.of(
                            "update {} set {} = {} where {}",
                            Sql.table(child.table().name()),
                            column,
                            Sql.number(Dimension.UNKNOWN),
                            affected))));
                }
            }
        }
        return steps;
    }
}
