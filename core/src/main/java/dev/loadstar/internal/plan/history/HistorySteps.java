package dev.loadstar.internal.plan.history;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.graph.Tracking.History;
import dev.loadstar.internal.plan.rows.RepeatedHour;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.Search;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Works out the versions of the members that a build touches from all that was observed of them, in time order, so the
 * order of arrival does not matter. Each version takes the key of the earliest old one that starts within it. An old one
 * that is left over is closed to nothing, and deleted once the facts have moved on.
 */
public final class HistorySteps {
    private final SqlContext writer;
    private final Dimension.Minted dimension;
    private final Observations known;
    private final List<String> key;
    private final List<String> tracked;
    private final String observed;
    private final String affected;
    private final String timeline;
    private final String versions;

    public HistorySteps(Observations known) {
        this.known = known;
        writer = known.writer();
        dimension = known.dimension();
        key = known.key();
        tracked = List.copyOf(known.change().now().keySet());
        observed = writer.workTable("observed");
        affected = writer.workTable("affected");
        timeline = writer.workTable("timeline");
        versions = writer.workTable("tiles");
    }

    public static Step deleteClosed(Table table) {
        return new Write.Delete(table, Optional.of(Sql.raw("valid_from = valid_to")));
    }

    public List<Step> write() {
        return Lists.concat(
                new Corrections(known).steps(),
                writer.createWork(observed, known.observed()),
                new JoinedChanges(known).cleanUp(),
                writer.createWork(affected, known.affected(observed), dimension.naturalKey()),
                writer.createWork(timeline, timeline(), dimension.naturalKey()),
                writer.createWork(versions, versions(), dimension.naturalKey()),
                List.of(closeLeftOver(), countMoves()),
                clearMovingStarts(),
                update(),
                List.of(insert()),
                log(),
                writer.publishedRows(dimension) == 0 ? writer.analyze(ControlTable.OBSERVATIONS.name()) : List.of(),
                List.of(refuseBrokenHistory()),
                Stream.of(observed, affected, timeline, versions)
                        .map(writer::dropWork)
                        .toList());
    }

    /** One observation for each moment, numbered by version. Columns without history have their newest value in all. */
    private Sql timeline() {
        Sql member = Sql.list(Clauses.columns("t", key));
        RepeatedHour hour = known.repeatedHour();
        Sql time = hour.order("t", false);
        Sql inOrder = Sql.of("over (partition by {} order by {})", member, time);
        Map<String, Sql> columns = new LinkedHashMap<>();
        for (String name : Lists.concat(key, known.attributes(), List.of("_at", "_derived"), hour.columns())) {
            boolean overwritten = known.attributes().contains(name) && !tracked.contains(name);
            columns.put(
                    name,
                    overwritten
                            ? Sql.of(
                                    "first_value({}) over (partition by {} order by {})",
                                    Sql.column("t", name),
                                    member,
                                    hour.order("t", true))
                            : Sql.column("t", name));
        }
        List<Sql> changes = tracked.stream()
                .map(name -> writer.dialect()
                        .differs(Sql.of("lag({}) {}", Sql.column("t", name), inOrder), Sql.column("t", name)))
                .toList();
        Sql chosen = Sql.of("""
                select * from (select t.*, row_number() over (partition by {}, {} order by t._priority, t._derived desc) as _choice
                               from (select * from {} union all {}) t) t
                where t._choice = 1""", member, time, Sql.table(observed), known.past(affected));
        return Sql.of(
                """
                select t.*, {} as _version
                from (select {}, case when lag(t._at) {} is null or {} then 1 else 0 end as _starts
                      from ({}) t) t""",
                writer.dialect()
                        .asInteger(Sql.of(
                                "sum(t._starts) over (partition by {} order by {} rows unbounded preceding)",
                                member,
                                time)),
                Clauses.aliased(columns),
                inOrder,
                Clauses.any(changes),
                known.withSourceValues(chosen));
    }

    private Sql versions() {
        Sql end = known.moment(History.END);
        Optional<Sql> restarted = known.repeatedHour().restarted(timeline);
        Sql start = Sql.raw(restarted.isPresent() ? "d._start" : "d.valid_from");
        return Sql.of(
                """
                select v.*, coalesce(v._old, {} + {}) as _key
                from (select x.*, {} as _old,
                             case when d.valid_from <> x._from or d.valid_to <> x._to then 1 else 0 end as _moved,
                             row_number() over (partition by {}, x._version order by {}d.valid_from) as _choice
                      from (select t.*, case when t._version = 1 then {} else t._start end as _from,
                                   coalesce(lead(t._start) over (partition by {} order by t._version), {}) as _to
                            from ({}) t) x
                      left join {} d on {} and {} >= x._from and {} < x._to) v
                where v._choice = 1""",
                Sql.number(writer.highestKey(dimension)),
                writer.dialect()
                        .asInteger(Sql.of(
                                "sum(case when v._old is null then 1 else 0 end) over (order by {}, v._from rows unbounded preceding)",
                                Sql.list(Clauses.columns("v", key)))),
                known.version("d"),
                Sql.list(Clauses.columns("x", key)),
                // An old version that is left over keeps its start, so no other may be moved onto that.
                Sql.raw(
                        restarted.isPresent()
                                ? "case when d.valid_from = x._from and d._follows = 0 then 0 else 1 end, "
                                : ""),
                known.moment(History.BEGINNING),
                Sql.list(Clauses.columns("t", key)),
                end,
                known.repeatedHour().starts(timeline),
                restarted.orElse(known.table()),
                known.same("d", "x"),
                start,
                start);
    }

    /** Starts in a second pass move up together, and a unique index would see two alike on the way. */
    private List<Step> clearMovingStarts() {
        if (known.repeatedHour().ofRow().isEmpty() || !writer.capabilities().declaresKeys()) {
            return List.of();
        }
        return List.of(writer.update(
                dimension.table(),
                Map.of(Table.VALID_FROM.name(), writer.literal(null, Type.TIMESTAMP)),
                Sql.of("{} v", Sql.table(versions)),
                Sql.of("{} = v._old and d.valid_from <> v._from", known.version("d"))));
    }

    private Sql affectedVersions() {
        return Sql.of("from {} a join {} d on {}", Sql.table(affected), known.table(), known.same("d", "a"));
    }

    private Step closeLeftOver() {
        return Step.run(SqlStatement.update(Sql.of(
                "update {} set valid_to = valid_from, is_current = {}\nwhere {} in ({})",
                known.table(),
                writer.literal(false, Type.BOOLEAN),
                Sql.name(dimension.keyColumn()),
                writer.dialect()
                        .detached(Sql.of(
                                "select {} {} except select v._key from {} v",
                                known.version("d"),
                                affectedVersions(),
                                Sql.table(versions))))));
    }

    private Step countMoves() {
        return Count.Counter.SHIFTED.of(Sql.of(
                "select (select count(*) from {} v where v._moved = 1) + (select count(*) {} where d.valid_from = d.valid_to)",
                Sql.table(versions),
                affectedVersions()));
    }

    /** A version's columns, but for its keys. */
    private Map<String, Sql> values() {
        Map<String, Sql> values = new LinkedHashMap<>();
        known.attributes().forEach(name -> values.put(name, Sql.column("v", name)));
        values.put(Table.VALID_FROM.name(), Sql.raw("v._from"));
        values.put(Table.VALID_TO.name(), Sql.raw("v._to"));
        values.put(Table.IS_CURRENT.name(), Sql.of("(v._to = {})", known.moment(History.END)));
        if (dimension.upkeep().infers()) {
            values.put(Tracking.IS_INFERRED.name(), writer.literal(false, Type.BOOLEAN));
        }
        return values;
    }

    /** Most old versions only end. A column store rewrites every column that an UPDATE names, so that is one of its own. */
    private List<Step> update() {
        Set<String> ending = Set.of(Table.VALID_TO.name(), Table.IS_CURRENT.name());
        return values().keySet().stream().collect(Collectors.partitioningBy(ending::contains)).values().stream()
                .map(this::update)
                .toList();
    }

    private Step update(List<String> names) {
        Map<String, Sql> values = values();
        values.keySet().retainAll(names);
        return writer.update(
                dimension.table(),
                values,
                Sql.of("{} v", Sql.table(versions)),
                Sql.of(
                        "{} = v._old and {}",
                        known.version("d"),
                        writer.differ(Clauses.columns("d", names), List.copyOf(values.values()))));
    }

    private Step insert() {
        Map<String, Sql> values = values();
        values.put(dimension.keyColumn(), Sql.raw("v._key"));
        key.forEach(name -> values.put(name, Sql.column("v", name)));
        return Step.run(SqlStatement.insert(Sql.of(
                "insert into {} ({})\nselect {} from {} v where v._old is null",
                known.table(),
                Sql.names(List.copyOf(values.keySet())),
                Sql.list(List.copyOf(values.values())),
                Sql.table(versions))));
    }

    private List<Step> log() {
        String name = dimension.table().name();
        SqlStatement write = SqlStatement.insert(Sql.of(
                "insert into {} ({})\nselect {}, v._key, t._at, t._derived, {} from {} t join {} v on {} and t._version = v._version",
                ControlTable.OBSERVATIONS.table(),
                ControlTable.OBSERVATIONS.columnNames(),
                writer.text(name),
                known.repeatedHour()
                        .ofRow()
                        .map(any -> Sql.column("t", RepeatedHour.END))
                        .orElse(writer.literal(null, Type.TIMESTAMP)),
                Sql.table(timeline),
                Sql.table(versions),
                known.same("t", "v")));
        return List.of(
                Observations.forget(
                        writer, name, Sql.of("version in (select {} {})", known.version("d"), affectedVersions())),
                Step.run(write));
    }

    private Step refuseBrokenHistory() {
        Sql inOrder = Sql.of("over (partition by {} order by d.valid_from)", Sql.list(Clauses.columns("d", key)));
        Sql end = known.moment(History.END);
        Sql broken = Sql.of("""
                from (select d.*, coalesce(lag(d.valid_to) {}, {}) as _before, coalesce(lead(d.valid_from) {}, {}) as _after
                      {} where d.valid_from <> d.valid_to) t
                where t._before <> t.valid_from or t._after <> t.valid_to or t.is_current <> (t.valid_to = {})""", inOrder, known.moment(History.BEGINNING), inOrder, end, affectedVersions(), end);
        List<Column> shown = Lists.concat(dimension.naturalKey(), List.of(Table.VALID_FROM, Table.VALID_TO));
        Sql examples = Sql.of(
                "select {} {} limit {}",
                Sql.list(Clauses.columns("t", shown.stream().map(Column::name).toList())),
                broken,
                Sql.number(Examples.MOST));
        return new Search(
                Sql.of("select count(*) {}", broken),
                dimension.table().name() + ": the history has a gap or an overlap at",
                "version",
                Examples.of(examples, shown),
                "The table was changed outside loadstar. Restore it, or build with --rebuild.",
                Optional.of(Fault.DATA));
    }
}
