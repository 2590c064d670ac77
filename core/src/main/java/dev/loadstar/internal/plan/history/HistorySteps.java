package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.dimension.RepeatedHour;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Works out the versions of the members that a build touches from all that was observed of them, in time order, so the
 * order of arrival does not matter. Each version takes the key of the earliest old one that starts within it. An old one
 * that is left over gets an empty span, and is deleted once the facts no longer point at it.
 */
public final class HistorySteps {
    private final HistorySql history;
    private final SqlContext context;
    private final Dimension.Minted dimension;
    private final RepeatedHour hour;
    private final String observed;
    private final String affected;
    private final String timeline;
    private final String versions;

    public HistorySteps(HistorySql history) {
        this.history = history;
        context = history.context();
        dimension = history.dimension();
        hour = history.repeatedHour();
        observed = context.workTable("observed");
        affected = context.workTable("affected");
        timeline = context.workTable("timeline");
        versions = context.workTable("tiles");
    }

    /** Deletes the versions that were left over. */
    public static Step deleteClosed(Table table) {
        return Write.delete(table, Sql.raw("valid_from = valid_to"));
    }

    public List<Step> write() {
        Observations observations = new Observations(history);
        List<Column> byVersion = Lists.concat(dimension.naturalKey(), List.of(new Column("_version", Type.INTEGER)));
        return Lists.concat(
                new Corrections(history).steps(),
                history.change().transformEdit().warnings(history),
                context.createWork(observed, observations.observed()),
                new JoinedChanges(history).cleanUp(),
                context.createWork(affected, observations.affected(observed), dimension.naturalKey()),
                context.createWork(timeline, timeline(observations), byVersion),
                context.createWork(versions, versions(), byVersion),
                List.of(closeLeftOver(), countMoves()),
                clearMovingStarts(),
                update(),
                List.of(insert()),
                log(),
                context.publishedRows(dimension) == 0 ? context.analyze(ControlTable.OBSERVATIONS.name()) : List.of(),
                List.of(refuseBrokenHistory()),
                Lists.map(List.of(observed, affected, timeline, versions), context::dropWork));
    }

    /** One observation for each moment, numbered by version. Columns without history have their newest value in all. */
    private Sql timeline(Observations observations) {
        Sql key = Sql.list(history.key("t"));
        Sql time = hour.order("t", false);
        Sql inOrder = Sql.of("over (partition by {} order by {})", key, time);
        Sql newestFirst = Sql.of("over (partition by {} order by {})", key, hour.order("t", true));
        List<String> tracked = List.copyOf(history.change().now().keySet());
        Map<String, Sql> columns = history.timelineColumns();
        for (String name : Lists.filter(history.attributes(), attribute -> !tracked.contains(attribute))) {
            columns.put(name, Sql.of("first_value({}) {}", Sql.column("t", name), newestFirst));
        }
        List<Sql> values = Clauses.columns("t", tracked);
        List<Sql> previous = Lists.map(values, value -> Sql.of("lag({}) {}", value, inOrder));
        Sql chosen = Sql.of("""
                select * from (select t.*, row_number() over (partition by {key}, {time} order by t._priority, t._derived desc) as _choice
                               from (select * from {observed} union all {past}) t) t
                where t._choice = 1""")
                .with("key", key)
                .with("time", time)
                .with("observed", Sql.table(observed))
                .with("past", observations.past(affected));
        Sql version = Sql.of("sum(t._starts) over (partition by {} order by {} rows unbounded preceding)", key, time);
        return Sql.of("""
                select t.*, {version} as _version
                from (select {columns}, case when lag(t._at) {in_order} is null or {changed} then 1 else 0 end as _starts
                      from ({chosen}) t) t""")
                .with("version", context.dialect().asInteger(version))
                .with("columns", Clauses.aliased(columns))
                .with("in_order", inOrder)
                .with("changed", context.differ(previous, values))
                .with("chosen", observations.withSourceValues(chosen));
    }

    /** Each version's span and key, with the stored version whose key it takes as {@code _old}. */
    private Sql versions() {
        Sql newOnes = Sql.of(
                "sum(case when v._old is null then 1 else 0 end) over (order by {}, v._from rows unbounded preceding)",
                Sql.list(history.key("v")));
        // An old version that is left over keeps its start, so no other may be moved onto that.
        String sameStartFirst = "case when d.valid_from = x._from and d._follows = 0 then 0 else 1 end, ";
        return history.sql("""
                select v.*, coalesce(v._old, {highest} + {new_ones}) as _key
                from (select x.*, {d_surrogate} as _old,
                        case when d.valid_from <> x._from or d.valid_to <> x._to then 1 else 0 end as _moved,
                        row_number() over (partition by {x_key}, x._version order by {same_start_first}d.valid_from) as _choice
                      from (select t.*, case when t._version = 1 then {beginning} else t._start end as _from,
                              coalesce(lead(t._start) over (partition by {t_key} order by t._version), {end}) as _to
                            from ({starts}) t) x
                      left join {stored} d on {d_is_x} and {start} >= x._from and {start} < x._to) v
                where v._choice = 1""")
                .with("highest", context.highestKey(dimension))
                .with("new_ones", context.dialect().asInteger(newOnes))
                .with("x_key", history.key("x"))
                .with("same_start_first", Clauses.onlyIf(hour.applies(), sameStartFirst))
                .with("t_key", history.key("t"))
                .with("starts", hour.starts(timeline))
                .with("stored", hour.applies() ? hour.restarted(timeline) : Sql.table(dimension.tableName()))
                .with("d_is_x", history.same("d", "x"))
                .with("start", Sql.raw(hour.applies() ? "d._start" : "d.valid_from"));
    }

    /** Starts in a repeated hour move up together, and a unique index would see two alike on the way. */
    private List<Step> clearMovingStarts() {
        Map<String, Sql> noStart = Map.of(Table.VALID_FROM.name(), context.timestamp(null));
        return hour.applies() && context.capabilities().declaresKeys()
                ? List.of(updateOld(noStart, Sql.raw("d.valid_from <> v._from")))
                : List.of();
    }

    private Step closeLeftOver() {
        Sql leftOver = sql("select {d_surrogate} {from_affected} except select v._key from {versions} v");
        return Step.run(SqlStatement.update(
                sql("update {dimension} set valid_to = valid_from, is_current = {false}\nwhere {left_over}")
                        .with("false", context.bool(false))
                        .with("left_over", context.isIn(sql("{surrogate}"), leftOver))));
    }

    private Step countMoves() {
        return Count.Counter.SHIFTED.of(sql("""
                select (select count(*) from {versions} v where v._moved = 1)
                  + (select count(*) {from_affected} where d.valid_from = d.valid_to)"""));
    }

    /** A version's columns, but for its keys. */
    private Map<String, Sql> values() {
        Map<String, Sql> values = Clauses.byName("v", history.attributes());
        values.put(Table.VALID_FROM.name(), Sql.raw("v._from"));
        values.put(Table.VALID_TO.name(), Sql.raw("v._to"));
        values.put(Table.IS_CURRENT.name(), sql("(v._to = {end})"));
        if (dimension.tracking().infers()) {
            values.put(Tracking.IS_INFERRED.name(), context.bool(false));
        }
        return values;
    }

    /** Most old versions only end. A column store rewrites every column that an UPDATE names, so ending has an UPDATE of its own. */
    private List<Step> update() {
        Set<String> ending = Set.of(Table.VALID_TO.name(), Table.IS_CURRENT.name());
        return Lists.map(List.of(false, true), ends -> {
            Map<String, Sql> values = values();
            values.keySet().removeIf(name -> ending.contains(name) != ends);
            return updateOld(
                    values,
                    context.differ(Clauses.columns("d", List.copyOf(values.keySet())), List.copyOf(values.values())));
        });
    }

    private Step updateOld(Map<String, Sql> values, Sql condition) {
        Sql isOld = sql("{d_surrogate} = v._old and {condition}").with("condition", condition);
        return context.update(dimension.tableName(), values, Clauses.table(versions, "v"), isOld);
    }

    private Step insert() {
        Map<String, Sql> values = values();
        values.put(dimension.keyColumn(), Sql.raw("v._key"));
        values.putAll(Clauses.byName("v", history.keyNames()));
        return Step.run(SqlStatement.insert(
                sql("insert into {dimension} ({columns})\nselect {values} from {versions} v where v._old is null")
                        .with("columns", Sql.names(List.copyOf(values.keySet())))
                        .with("values", List.copyOf(values.values()))));
    }

    /** Replaces the affected members' rows of the log. */
    private List<Step> log() {
        Sql moments = sql("""
                select {name}, v._key, t._at, t._derived, {repeat_end}
                from {timeline} t join {versions} v on {t_is_v} and t._version = v._version""")
                .with("repeat_end", hour.applies() ? Sql.column("t", RepeatedHour.END) : context.timestamp(null))
                .with("timeline", Sql.table(timeline))
                .with("t_is_v", history.same("t", "v"));
        Sql isAffected = sql("version in (select {d_surrogate} {from_affected})");
        return List.of(
                Observations.forget(context, dimension.tableName(), isAffected),
                context.insert(ControlTable.OBSERVATIONS, moments));
    }

    private Step refuseBrokenHistory() {
        Sql broken = sql("""
                from (select d.*, coalesce(lag(d.valid_to) {in_order}, {beginning}) as _before,
                        coalesce(lead(d.valid_from) {in_order}, {end}) as _after
                      {from_affected} where d.valid_from <> d.valid_to) t
                where t._before <> t.valid_from or t._after <> t.valid_to or t.is_current <> (t.valid_to = {end})""")
                .with("in_order", Sql.of("over (partition by {} order by d.valid_from)", Sql.list(history.key("d"))));
        List<Column> shown = Lists.concat(dimension.naturalKey(), List.of(Table.VALID_FROM, Table.VALID_TO));
        Sql examples = Sql.of("select {} {}", Sql.list(Clauses.columns("t", Lists.map(shown, Column::name))), broken);
        String advice = "The table was changed outside loadstar. Restore it, or build with --rebuild.";
        return new Offenders(Sql.of("select count(*) {}", broken), Examples.first(examples, shown))
                .fail(dimension.tableName() + ": the history has a gap or an overlap at", "version", advice);
    }

    /** {@code {from_affected}} is the FROM clause of the affected members' stored versions. */
    private Sql sql(String template) {
        Sql from = history.sql("from {affected} a join {dimension} d on {d_is_a}")
                .with("affected", Sql.table(affected))
                .with("d_is_a", history.same("d", "a"));
        return history.sql(template).withAny("from_affected", from).withAny("versions", Sql.table(versions));
    }
}
