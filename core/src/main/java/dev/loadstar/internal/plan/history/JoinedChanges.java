package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.plan.dimension.RepeatedHour;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps a dated history right when a joined source changes. A join gives today's values to rows of any date, so a row
 * that was seen before keeps the ones that it had, and what differs in the newest is a change as of the build.
 */
record JoinedChanges(HistorySql history) {
    List<Step> steps() {
        if (columns().isEmpty()) {
            return List.of();
        }
        SqlContext context = history.context();
        List<Column> key = history.dimension().naturalKey();
        String seen = context.workTable("seen");
        String stored = context.workTable("stored");
        // Here d is the input's row, and m the values that were stored for it.
        Sql sameRow = Sql.of(
                "{} and d._at = m._at{}",
                history.same("d", "m"),
                history.repeatedHour().andSameInstant("d", "m"));
        Step keepStored =
                context.update(history.members(), Clauses.byName("m", columns()), Clauses.table(stored, "m"), sameRow);
        return Lists.concat(
                context.createWork(seen, lastMoments(), key),
                context.createWork(changed(), changes(seen), key),
                context.createWork(stored, storedValues(seen), key),
                List.of(keepStored, forgetOvertaken(), context.dropWork(seen), context.dropWork(stored)));
    }

    /** The changes, in the columns of {@link Observations#observed}. */
    Optional<Sql> observed() {
        return columns().isEmpty()
                ? Optional.empty()
                : Optional.of(
                        history.undated(HistorySql.JOINED, Sql.of("{} o where o._known = 1", Sql.table(changed()))));
    }

    List<Step> cleanUp() {
        return columns().isEmpty() ? List.of() : List.of(history.context().dropWork(changed()));
    }

    /** For each member that the input has, the date of its newest row in the log, and of its last change through a join. */
    private Sql lastMoments() {
        return history.sql("""
                select {d_key}, {last_sighting},
                  max(case when l.derived = {joined} then l.moment end) as _rejoined
                from (select distinct {m_key} from {members} m) m
                join {dimension} d on {d_is_m} join {log} l on {l_is_of_d}
                group by {d_key}""")
                .with("d_key", history.key("d"))
                .with("m_key", history.key("m"))
                .with("last_sighting", history.repeatedHour().lastSighting(history.sql("l.derived < {presence}")));
    }

    /** The newest rows whose joined values are not the current version's. A second change as of one moment corrects the first. */
    private Sql changes(String seen) {
        return history.sql("""
                select {values}, m._at, case when m._at = s._sighted and {order} = s._sighted_order then 1 else 0 end as _known,
                  d.valid_from as _since,
                  case when s._rejoined = {as_of} and s._rejoined = d.valid_from then null else {last_seen} end as _seen
                from {newest} m join {seen} s on {s_is_m} join {dimension} d on {d_is_m} and d.is_current
                where {order} >= s._sighted_order and ({order} > s._sighted_order or m._at >= s._sighted) and ({differs}){present}""")
                .with("values", history.values("m"))
                .with("order", history.repeatedHour().sortKey("m"))
                .with("as_of", history.context().timestamp(history.asOf()))
                .with("last_seen", history.lastSeen())
                .with("seen", Sql.table(seen))
                .with("s_is_m", history.same("s", "m"))
                .with("differs", differs("d"))
                .with("present", Clauses.onlyIf(history.dimension().tracking().marksDeletes(), " and m._present = 1"));
    }

    /**
     * The values in force at each row that was seen before, or that is late and only repeats a later change. An edited
     * expression is computed anew for the rows, where nothing else can have changed their values.
     */
    private Sql storedValues(String seen) {
        Map<String, Sql> values = Clauses.byName("d", columns());
        for (ColumnEdit edit : history.change().hasNewInput()
                ? List.<ColumnEdit>of()
                : history.change().edits()) {
            values.computeIfPresent(
                    edit.column(),
                    (name, stored) ->
                            Sql.of("case when s._rejoined is null then {} else {} end", Sql.column("m", name), stored));
        }
        RepeatedHour hour = history.repeatedHour();
        return history.sql("""
                select {key}, m._at{repeat_end}, {values}
                from {members} m join {seen} s on {s_is_m}
                join {dimension} d on {d_is_m}
                join {dimension} c on {c_is_m} and c.is_current
                left join {log} l on {l_is_of_d} and l.moment = m._at{same_instant} and l.derived < {presence}
                where ({d_differs}) and (l.version is not null
                  or (d.valid_from <= m._at and m._at < d.valid_to and s._rejoined > m._at and not ({c_differs})))""")
                .with("key", history.key("m"))
                .with("repeat_end", hour.item(Sql.column("m", RepeatedHour.END)))
                .with("values", Clauses.aliased(values))
                .with("seen", Sql.table(seen))
                .with("s_is_m", history.same("s", "m"))
                .with("c_is_m", history.same("c", "m"))
                .with("same_instant", hour.andSameInstant())
                .with("d_differs", differs("d"))
                .with("c_differs", differs("c"));
    }

    /** A late row that joins to other values shows that the member had moved on before the join changed. */
    private Step forgetOvertaken() {
        Sql overtaken = history.sql("""
                derived = {joined} and version in (
                  select {d_surrogate} from {changed} m join {dimension} d on {d_is_m} where m._known = 0 and d.valid_from >= m._at)""").with("changed", Sql.table(changed()));
        return Observations.forget(history.context(), history.dimension().tableName(), overtaken);
    }

    private Sql differs(String version) {
        return history.context().differ(version, "m", columns());
    }

    private List<String> columns() {
        return history.change().joinedColumns();
    }

    private String changed() {
        return history.context().workTable("rejoined");
    }
}
