package dev.loadstar.internal.plan;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.check.TableSize;
import dev.loadstar.internal.plan.history.Corrections;
import dev.loadstar.internal.plan.history.FailedVersions;
import dev.loadstar.internal.plan.history.HistoryChange;
import dev.loadstar.internal.plan.history.HistorySteps;
import dev.loadstar.internal.plan.history.LateMembers;
import dev.loadstar.internal.plan.history.MemberRemoval;
import dev.loadstar.internal.plan.history.Observations;
import dev.loadstar.internal.plan.rows.DimensionSql;
import dev.loadstar.internal.plan.rows.DroppedKeys;
import dev.loadstar.internal.plan.rows.KeptKeys;
import dev.loadstar.internal.plan.rows.Lookups;
import dev.loadstar.internal.plan.rows.RepeatedHour;
import dev.loadstar.internal.plan.rows.RowPipeline;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.scope.LoadScope;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.FallibleExpressions;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.Removal;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Loads a dimension with minted keys: members that it has are overwritten or get versions, and new ones are added. */
final class MemberSteps {
    private final SqlContext writer;
    private final Dimension.Minted dimension;
    private final Table table;
    private final DimensionSql shared;
    private final RowPipeline rows;
    private final Lookups lookups;
    private final String members;
    private final Sql sameMember;

    /** Whether the input could make the table a tenth larger, so that the engine's statistics would mislead it. */
    private final boolean hasGrown;

    MemberSteps(SqlContext writer, Dimension.Minted dimension, InputRows feed) {
        this.writer = writer;
        this.dimension = dimension;
        table = dimension.table();
        shared = new DimensionSql(writer, dimension);
        rows = new RowPipeline(
                writer,
                table.name(),
                dimension.pipeline(),
                feed,
                Lists.concat(Lookups.formulas(dimension.lookups()), dimension.columns()));
        lookups = new Lookups(writer, table.name(), rows, dimension.lookups());
        members = writer.workTable("members");
        hasGrown = feed.size() * 10 > writer.publishedRows(dimension) * 11;
        sameMember = shared.isMember("d", shared.naturalKey("m"));
    }

    Optional<FallibleExpressions> suspects() {
        return rows.suspects();
    }

    /**
     * Writes the members that the input gives. New ones get the next keys, in natural-key order.
     *
     * @param asOf the moment of the changes that the input does not date
     * @param deletesOthers whether the table's other members go
     * @param removal how the members go of which no row loads, if they do
     */
    List<Step> load(HistoryChange change, LocalDateTime asOf, boolean deletesOthers, Optional<MemberRemoval> removal) {
        Tracking upkeep = dimension.upkeep();
        Map<String, Sql> columns = stored(dimension.columns());
        columns.putAll(lookups.keys());
        upkeep.columns().stream()
                .filter(List.of(Tracking.IS_DELETED, Tracking.IS_INFERRED)::contains)
                .forEach(flag -> columns.put(flag.name(), writer.literal(false, Type.BOOLEAN)));
        if (upkeep.marksDeletes()) {
            columns.put(
                    "_present",
                    Sql.of(
                            "case when {} then 1 else 0 end",
                            InputSql.isPresent(dimension.pipeline().input(), writer)));
        }
        upkeep.history()
                .ifPresent(history -> columns.put(
                        "_at",
                        writer.stored(history.dated()
                                .map(Formula::value)
                                .orElse(new Expression.Literal(asOf, Type.TIMESTAMP)))));
        Observations known = new Observations(writer, dimension, change, members, asOf);
        known.repeatedHour().ofRow().ifPresent(end -> columns.put(RepeatedHour.END, writer.stored(end)));
        columns.putAll(new Corrections(known).evidence());
        boolean copied = deletesOthers || needsCopy(known);
        KeptKeys kept = new KeptKeys(writer, dimension);
        // The new rows of a junk dimension say nothing of the earlier ones that give the same member.
        List<Step> dropping = droppedKeys().steps(removal.filter(any -> rows.isWhole() || !dimension.junk()));
        return Lists.concat(
                rows.sift(true, repeats -> repeats.disagreements(table.name(), dimension.refusesDisagreement())),
                lookups.provideMembers(),
                reattach(),
                List.of(lookups.claims()),
                copied
                        ? writer.createWork(members, gathered(columns, lookups.loaded()), dimension.naturalKey())
                        : view(columns),
                List.of(Count.Counter.MEMBERS.of(Clauses.folded(members))),
                lookups.accountForOrphans(),
                List.of(shared.unknownMember()),
                dropping.isEmpty() ? List.of() : List.of(Step.when(Condition.Flag.DROPPED, dropping)),
                deletesOthers ? List.of(deleteLost()) : List.of(),
                kept.restore(known.newest()),
                upkeep.history().isPresent()
                        ? new HistorySteps(known).write()
                        : Lists.concat(overwrite(), List.of(mint()), markDeleted()),
                kept.settle(),
                List.of(copied ? writer.dropWork(members) : writer.dropView(members)),
                copied || hasGrown ? writer.analyze(table.name()) : List.of(),
                // The keys of a history are proved once its closed versions have gone.
                upkeep.history().isPresent()
                        ? List.of(TableSize.of(writer, table, dimension.lookups(), LoadScope.ALL))
                        : shared.measure(),
                rows.isWhole() ? new LateMembers(known).forget() : List.of(),
                lookups.park(true),
                lookups.doubtOrphans(),
                List.of(Lookups.saw(dimension.lookups())),
                rows.cleanUp());
    }

    /** Removes the members that an earlier release left behind, and loads nothing. */
    List<Step> catchUp(Optional<MemberRemoval> removal) {
        return Lists.concat(
                rows.prepare(),
                droppedKeys().steps(removal),
                rows.cleanUp(),
                List.of(TableSize.of(writer, table, dimension.lookups(), LoadScope.ALL)));
    }

    FailedVersions failedVersions(HistoryChange change, Table stored) {
        return new FailedVersions(writer, change, stored, rows);
    }

    private DroppedKeys droppedKeys() {
        return new DroppedKeys(writer, dimension, rows, lookups);
    }

    private List<Step> reattach() {
        List<Step> steps = new ArrayList<>();
        for (Lookup role : dimension.lookups()) {
            if (role.dimension() instanceof Dimension.Minted parent) {
                steps.addAll(new KeptKeys(writer, parent).reattach(table, role));
            }
        }
        return steps;
    }

    /**
     * A history reads its input once, to find the few rows that say something new, so a copy would only cost time. But
     * without one, the engine may compute a column for a row that a rule removes.
     */
    private boolean needsCopy(Observations known) {
        return dimension.upkeep().history().isEmpty()
                || dimension.upkeep().marksDeletes()
                || !new Corrections(known).steps().isEmpty()
                || !dimension.lookups().isEmpty()
                || Lists.concat(
                                dimension.columns(),
                                dimension.upkeep().history().get().dated().stream()
                                        .toList())
                        .stream()
                        .anyMatch(column -> Expressions.canFailWithin(column.value()));
    }

    private List<Step> view(Map<String, Sql> columns) {
        return List.of(
                writer.createView(members, gathered(columns, rows.passedWithoutRepeats())),
                Step.when(
                        new Condition.Removed(new Removal.Duplicate()),
                        List.of(
                                writer.dropView(members),
                                writer.createView(members, gathered(columns, lookups.loaded())))));
    }

    /** Gives the members that were there before a migration what its new bookkeeping columns mean for them. */
    List<Step> fillUpkeep() {
        return dimension.upkeep().columns().stream()
                .<Step>map(column -> Step.run(SqlStatement.update(Sql.of(
                        "update {} set {} = {} where {} is null and {} <> {}",
                        Sql.table(table.name()),
                        Sql.name(column.name()),
                        shared.firstValue(column, false),
                        Sql.name(column.name()),
                        Sql.name(dimension.keyColumn()),
                        Sql.number(Dimension.UNKNOWN)))))
                .toList();
    }

    /** Refuses a rebuild, or a new way to compute the key, if the table has members that the input does not give. */
    List<Step> refuseLoss(Table stored, boolean rekeyed) {
        // The facts that inferred a member will do so again.
        Sql lost =
                stored.columns().contains(Tracking.IS_INFERRED) ? Sql.of("{} and not d.is_inferred", lost()) : lost();
        Sql keys = Sql.of("select distinct {} {}", Sql.list(shared.naturalKey("d")), lost);
        Step find = new Search(
                Clauses.countOf(keys),
                table.name()
                        + (rekeyed
                                ? ": the natural key is computed differently now, so nothing gives"
                                : ": --rebuild would discard what its source no longer has:"),
                "member",
                Examples.of(
                        Sql.of(
                                "{} order by {} limit {}",
                                keys,
                                writer.ascending(shared.naturalKey("d")),
                                Sql.number(Examples.MOST)),
                        dimension.naturalKey()),
                (rekeyed ? "Restore the key" : "Build without --rebuild")
                        + " to keep them, or add --allow-loss to let them go.",
                Optional.of(Fault.MODEL));
        // A member that a rule removes is no loss, unless it would have been kept.
        Optional<Map<String, Sql>> ofAnyRow = DroppedKeys.keyOfAnyRow(writer, dimension)
                .filter(any -> dimension.removesMembers()
                        && dimension.upkeep().history().isEmpty());
        List<Step> gathered = writer.createWork(
                members,
                gathered(
                        ofAnyRow.orElse(stored(dimension.key())),
                        Sql.of(
                                "from {}\nwhere {}",
                                rows.from(),
                                ofAnyRow.isPresent()
                                        ? rows.reachesRules()
                                        : rows.gates().passed())),
                dimension.naturalKey());
        return Lists.concat(rows.prepare(), gathered, List.of(find, writer.dropWork(members)), rows.cleanUp());
    }

    private Map<String, Sql> stored(List<Formula> formulas) {
        Map<String, Sql> columns = new LinkedHashMap<>();
        formulas.forEach(column -> columns.put(column.name(), writer.stored(column.value())));
        return columns;
    }

    /** A junk dimension has no key to pick one row by, so its rows are folded here. */
    private Sql gathered(Map<String, Sql> columns, Sql from) {
        return dimension.junk()
                ? Sql.of(
                        "select {}, count(*) as _copies\n{}\ngroup by {}",
                        Clauses.aliased(columns),
                        from,
                        Clauses.positions(columns.size()))
                : Sql.of("select {}, 1 as _copies\n{}", Clauses.aliased(columns), from);
    }

    private Step deleteLost() {
        return new Write.Delete(
                table,
                Optional.of(Sql.of(
                        "{} in ({})",
                        Sql.name(dimension.keyColumn()),
                        writer.dialect()
                                .detached(Sql.of("select {} {}", Sql.column("d", dimension.keyColumn()), lost())))));
    }

    private Sql lost() {
        return Sql.of(
                "from {} d left join {} m on {} where {} <> {} and m._copies is null",
                Sql.table(table.name()),
                Sql.table(members),
                sameMember,
                Sql.column("d", dimension.keyColumn()),
                Sql.number(Dimension.UNKNOWN));
    }

    private List<Step> markDeleted() {
        if (!dimension.upkeep().marksDeletes()) {
            return List.of();
        }
        Sql key = Sql.column("d", dimension.keyColumn());
        Sql absent = Sql.of(
                "select {} from {} d left join {} m on {} and m._present = 1 where {} <> {} and m._copies is null{}",
                key,
                Sql.table(table.name()),
                Sql.table(members),
                sameMember,
                key,
                Sql.number(Dimension.UNKNOWN),
                Sql.raw(dimension.upkeep().infers() ? " and not d.is_inferred" : ""));
        return List.of(Step.run(SqlStatement.update(Sql.of(
                "update {} set is_deleted = {} where not is_deleted and {} in ({})",
                Sql.table(table.name()),
                writer.literal(true, Type.BOOLEAN),
                Sql.name(dimension.keyColumn()),
                writer.dialect().detached(absent)))));
    }

    private Step mint() {
        List<String> columns = table.columnNames().subList(1, table.columns().size());
        return Step.run(SqlStatement.insert(Sql.of(
                """
                insert into {} ({})
                select {} + row_number() over (order by {}), {}
                from {} m left join {} d on {}
                where {} is null""",
                Sql.table(table.name()),
                Sql.names(table.columnNames()),
                Sql.number(writer.highestKey(dimension)),
                writer.ascending(shared.naturalKey("m")),
                Sql.list(Clauses.columns("m", columns)),
                Sql.table(members),
                Sql.table(table.name()),
                sameMember,
                Sql.column("d", dimension.keyColumn()))));
    }

    private List<Step> overwrite() {
        List<String> attributes = table.columns().stream()
                .skip(1)
                .filter(column -> !dimension.naturalKey().contains(column))
                .map(Column::name)
                .toList();
        if (attributes.isEmpty()) {
            return List.of();
        }
        return List.of(writer.update(
                table,
                Clauses.namesakes(attributes, "m"),
                Sql.of("{} m", Sql.table(members)),
                Sql.of(
                        "{} and {}",
                        sameMember,
                        writer.differ(Clauses.columns("d", attributes), Clauses.columns("m", attributes)))));
    }
}
