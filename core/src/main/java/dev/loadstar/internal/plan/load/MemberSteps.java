package dev.loadstar.internal.plan.load;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.dimension.KeptKeys;
import dev.loadstar.internal.plan.dimension.RepeatedHour;
import dev.loadstar.internal.plan.history.Corrections;
import dev.loadstar.internal.plan.history.FailedVersions;
import dev.loadstar.internal.plan.history.HistoryChange;
import dev.loadstar.internal.plan.history.HistorySql;
import dev.loadstar.internal.plan.history.HistorySteps;
import dev.loadstar.internal.plan.history.LateMembers;
import dev.loadstar.internal.plan.history.MemberRemoval;
import dev.loadstar.internal.plan.rows.Lenient;
import dev.loadstar.internal.plan.rows.Lookups;
import dev.loadstar.internal.plan.rows.RowPipeline;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.FallibleExpressions;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.Removal;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Loads a dimension with minted keys: members that it has are overwritten or get versions, and new ones are added. */
public final class MemberSteps {
    private final SqlContext context;
    private final Dimension.Minted dimension;
    private final Table table;
    private final DimensionSql shared;
    private final RowPipeline rows;
    private final Lookups lookups;

    /** The work table or view of the rows that load. */
    private final String members;

    /** Whether the input could make the table a tenth larger, so that the engine's statistics would mislead it. */
    private final boolean hasGrown;

    public MemberSteps(SqlContext context, Dimension.Minted dimension, InputRows input) {
        this.context = context;
        this.dimension = dimension;
        table = dimension.table();
        shared = new DimensionSql(context, dimension);
        List<Formula> outputs = Lists.concat(Lookups.formulas(dimension.lookups()), dimension.columns());
        rows = new RowPipeline(context, table.name(), dimension.pipeline(), input, outputs);
        lookups = new Lookups(context, table.name(), rows, dimension.lookups());
        members = context.workTable("members");
        hasGrown = input.size() * 10 > context.publishedRows(dimension) * 11;
    }

    public Optional<FallibleExpressions> suspects() {
        return rows.suspects();
    }

    /**
     * Writes the members that the input gives. New ones get the next keys, in natural-key order.
     *
     * @param asOf the moment of the changes that the input does not date
     * @param deletesOthers whether the table's other members go
     * @param removal how the members go of which no row loads, if they do
     */
    public List<Step> load(
            HistoryChange change, LocalDateTime asOf, boolean deletesOthers, Optional<MemberRemoval> removal) {
        HistorySql history = new HistorySql(context, dimension, change, members, asOf);
        Map<String, Sql> columns = columns(history);
        boolean versioned = dimension.tracking().history().isPresent();
        boolean copied = deletesOthers || needsCopy(history);
        KeptKeys kept = new KeptKeys(context, dimension);
        // The new rows of a junk dimension say nothing of the earlier ones that give the same member.
        List<Step> dropping = droppedKeys().steps(removal.filter(any -> rows.isWhole() || !dimension.junk()));
        return Lists.concat(
                rows.begin(true, repeats -> repeats.disagreements(table.name(), dimension.refusesDisagreement())),
                lookups.provideMembers(),
                Lists.flatMap(dimension.lookups(), this::reattach),
                List.of(lookups.profileTests()),
                copied ? copy(columns, lookups.loaded()) : view(columns),
                List.of(Count.Counter.MEMBERS.of(Clauses.countCopies(members))),
                lookups.accountForOrphans(),
                List.of(Step.run(shared.unknownMember())),
                dropping.isEmpty() ? List.of() : List.of(Step.when(Condition.Flag.DROPPED, dropping)),
                deletesOthers ? List.of(Write.delete(table, isAmong(lost()))) : List.of(),
                kept.restore(history.newest()),
                versioned
                        ? new HistorySteps(history).write()
                        : Lists.concat(overwrite(), List.of(mint()), markDeleted()),
                kept.settle(),
                List.of(copied ? context.dropWork(members) : Step.run(SqlStatement.dropView(members))),
                copied || hasGrown ? context.analyze(table.name()) : List.of(),
                // The keys of a history are proved once its closed versions have gone.
                versioned ? List.of(shared.size()) : shared.measure(),
                rows.isWhole() ? new LateMembers(history).forget() : List.of(),
                lookups.park(true),
                lookups.warnOfOrphans(),
                List.of(Lookups.recordDimensionState(dimension.lookups())),
                rows.cleanUp());
    }

    /** What is computed for each row that loads: the dimension's columns, and what its history is worked out from. */
    private Map<String, Sql> columns(HistorySql history) {
        Tracking tracking = dimension.tracking();
        Map<String, Sql> columns = context.stored(dimension.columns());
        columns.putAll(lookups.keys());
        tracking.columns().stream()
                .filter(List.of(Tracking.IS_DELETED, Tracking.IS_INFERRED)::contains)
                .forEach(flag -> columns.put(flag.name(), context.bool(false)));
        if (tracking.marksDeletes()) {
            columns.put(
                    "_present",
                    Clauses.flag(InputSql.isPresent(dimension.pipeline().input(), context)));
        }
        Expression asOf = new Expression.Literal(history.asOf(), Type.TIMESTAMP);
        tracking.history()
                .ifPresent(kept -> columns.put(
                        "_at", context.stored(kept.dated().map(Formula::value).orElse(asOf))));
        history.repeatedHour().ofRow().ifPresent(end -> columns.put(RepeatedHour.END, context.stored(end)));
        columns.putAll(new Corrections(history).columns());
        return columns;
    }

    /** Removes the members whose rows no longer load, which an older release left in the table. It loads nothing. */
    public List<Step> removeDropped(Optional<MemberRemoval> removal) {
        return Lists.concat(rows.prepare(), droppedKeys().steps(removal), rows.cleanUp(), List.of(shared.size()));
    }

    public FailedVersions failedVersions(HistoryChange change, Table stored) {
        return new FailedVersions(context, change, stored, rows);
    }

    private DroppedKeys droppedKeys() {
        return new DroppedKeys(context, dimension, rows, lookups);
    }

    private List<Step> reattach(Lookup role) {
        return role.dimension() instanceof Dimension.Minted parent
                ? new KeptKeys(context, parent).reattach(table, role)
                : List.of();
    }

    /**
     * A history reads its input once, to find the few rows that say something new, so a copy would only cost time. But
     * without one, the engine may compute a column for a row that a rule removes.
     */
    private boolean needsCopy(HistorySql history) {
        Tracking tracking = dimension.tracking();
        return tracking.history().isEmpty()
                || tracking.marksDeletes()
                || !new Corrections(history).steps().isEmpty()
                || !dimension.lookups().isEmpty()
                || Stream.concat(dimension.columns().stream(), tracking.history().get().dated().stream())
                        .anyMatch(column -> Expressions.canFailWithin(column.value()));
    }

    private List<Step> copy(Map<String, Sql> columns, Sql from) {
        return context.createWork(members, select(columns, from), dimension.naturalKey());
    }

    private List<Step> view(Map<String, Sql> columns) {
        Function<Sql, Step> create = from -> Step.run(context.dialect().createWorkView(members, select(columns, from)));
        List<Step> replace = List.of(Step.run(SqlStatement.dropView(members)), create.apply(lookups.loaded()));
        return List.of(
                create.apply(rows.passedWithoutRepeats()),
                Step.when(new Condition.Removed(new Removal.Duplicate()), replace));
    }

    /** A junk dimension has no key to pick one row by, so its equal rows are grouped here. */
    private Sql select(Map<String, Sql> columns, Sql from) {
        Sql query = dimension.junk()
                ? Sql.of("select {columns}, count(*) as _copies\n{from}\ngroup by {all}")
                        .with("all", Clauses.positions(columns.size()))
                : Sql.of("select {columns}, 1 as _copies\n{from}");
        return query.with("columns", Clauses.aliased(columns)).with("from", from);
    }

    /** Gives the members that were there before a migration what its new bookkeeping columns mean for them. */
    public List<Step> fillTrackingColumns() {
        return Lists.map(
                dimension.tracking().columns(),
                column -> Step.run(SqlStatement.update(shared.sql(
                                "update {dimension} set {column} = {value} where {column} is null and {surrogate} <> {unknown}")
                        .with("column", column)
                        .with("value", shared.firstValue(column, false)))));
    }

    /** Refuses a rebuild, or a new way to compute the key, if the table has members that the input does not give. */
    public List<Step> refuseLoss(Table stored, boolean rekeyed) {
        // The facts that inferred a member will do so again.
        Sql real = Clauses.onlyIf(stored.columns().contains(Tracking.IS_INFERRED), " and not d.is_inferred");
        List<Sql> key = shared.naturalKey("d");
        Sql keys = Sql.of("select distinct {} {}", Sql.list(key), Clauses.concat(lost(), real));
        Examples first = Examples.first(Sql.of("{} order by {}", keys, context.ascending(key)), dimension.naturalKey());
        String headline = rekeyed
                ? ": the natural key is computed differently now, so nothing gives"
                : ": --rebuild would discard what its source no longer has:";
        String advice = (rekeyed ? "Restore the key" : "Build without --rebuild")
                + " to keep them, or add --allow-loss to let them go.";
        Step refusal = new Offenders(Clauses.countOf(keys), first).refuse(table.name() + headline, "member", advice);
        // A member that a rule removes is no loss, unless it would have been kept.
        List<Step> given = Lenient.key(context, dimension)
                .filter(any -> dimension.removesMembers()
                        && dimension.tracking().history().isEmpty())
                .map(ofAnyRow -> copy(ofAnyRow, rows.beforeRules()))
                .orElseGet(() -> copy(
                        context.stored(dimension.key()),
                        Clauses.fromWhere(rows.from(), rows.filters().passed())));
        return Lists.concat(rows.prepare(), given, List.of(refusal, context.dropWork(members)), rows.cleanUp());
    }

    /** The members d that the input does not give. */
    private Sql lost() {
        return without(shared.isMemberFor("m"));
    }

    /** The members d for which no row m of the input meets a condition. */
    private Sql without(Sql partner) {
        return shared.sql(
                        "from {dimension} d left join {members} m on {partner} where {d_surrogate} <> {unknown} and m._copies is null")
                .with("members", Sql.table(members))
                .with("partner", partner);
    }

    /** Whether a row that a statement changes is one of the members d of a FROM clause. */
    private Sql isAmong(Sql from) {
        return context.isIn(shared.sql("{surrogate}"), Sql.of("select {} {}", shared.surrogate("d"), from));
    }

    private List<Step> markDeleted() {
        if (!dimension.tracking().marksDeletes()) {
            return List.of();
        }
        Sql absent = Clauses.concat(
                without(Sql.of("{} and m._present = 1", shared.isMemberFor("m"))),
                Clauses.onlyIf(dimension.tracking().infers(), " and not d.is_inferred"));
        Sql mark = shared.sql("update {dimension} set is_deleted = {true} where not is_deleted and {is_absent}")
                .with("true", context.bool(true))
                .with("is_absent", isAmong(absent));
        return List.of(Step.run(SqlStatement.update(mark)));
    }

    private Step mint() {
        Sql select = shared.sql("""
                select {highest} + row_number() over (order by {key}), {values}
                from {members} m left join {dimension} d on {is_member}
                where {d_surrogate} is null""")
                .with("highest", context.highestKey(dimension))
                .with("key", context.ascending(shared.naturalKey("m")))
                .with(
                        "values",
                        Lists.map(
                                shared.columns(),
                                column -> shared.loaded().contains(column)
                                        ? Sql.column("m", column.name())
                                        : shared.firstValue(column, false)))
                .with("members", Sql.table(members))
                .with("is_member", shared.isMemberFor("m"));
        return Step.run(SqlStatement.insert(table, select));
    }

    private List<Step> overwrite() {
        List<String> attributes = Lists.filter(
                Lists.map(shared.loaded(), Column::name),
                name -> !shared.keyNames().contains(name));
        if (attributes.isEmpty()) {
            return List.of();
        }
        Sql changed = Sql.of("{} and {}", shared.isMemberFor("m"), context.differ("d", "m", attributes));
        return List.of(
                context.update(table.name(), Clauses.byName("m", attributes), Clauses.table(members, "m"), changed));
    }
}
