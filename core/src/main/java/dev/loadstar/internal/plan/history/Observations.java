package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.dimension.RepeatedHour;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import java.util.List;
import java.util.Map;

/** The queries for what is known of the members that a build touches: what it observes, and what was observed before. */
public record Observations(HistorySql history) {
    private static final String DELETED = Tracking.IS_DELETED.name();

    /** Deletes the rows of a dimension's log that meet a condition. */
    public static Step forget(SqlContext context, String dimension, Sql condition) {
        return context.delete(
                ControlTable.OBSERVATIONS.name(), Sql.of("\"table\" = {} and {}", context.text(dimension), condition));
    }

    /** This build's observations. Of two at one moment, the one with the lower {@code _priority} counts. */
    Sql observed() {
        boolean derived = HistoryChange.isRecomputed(history.dimension());
        Sql ofRows = history.sql(
                        "select {values}, m._at, 1 as _priority, {derived} as _derived{repeat_end}\nfrom {members} m{only_news}")
                .with("values", history.values("m"))
                .with("derived", derived ? 1 : 0)
                .with("repeat_end", history.repeatedHour().item(Sql.column("m", RepeatedHour.END)))
                .with("only_news", derived ? Sql.EMPTY : onlyNews());
        List<Sql> parts = Lists.concat(
                List.of(ofRows),
                history.dimension().tracking().marksDeletes() ? List.of(departures(), returns()) : List.of(),
                new JoinedChanges(history).observed().stream().toList());
        return Sql.join("\nunion all\n", parts);
    }

    private Sql departures() {
        Map<String, Sql> deleted = Clauses.byName("d", history.valueNames());
        deleted.put(DELETED, history.context().bool(true));
        return presence(
                deleted,
                history.sql("""
                from {dimension} d left join {members} p on {d_is_p} and p._present = 1
                where d.is_current and not d.is_deleted and not {d_is_inferred} and {p_key} is null""")
                        .with("d_is_p", history.same("d", "p"))
                        .with("p_key", history.key("p").get(0)));
    }

    /** A deleted member that reappears with no later date is restored as of this build. */
    private Sql returns() {
        return presence(Clauses.byName("m", history.valueNames()), history.sql("""
                from {dimension} d join {newest} m on {d_is_m}
                where d.is_current and d.is_deleted and m._present = 1 and m._at <= d.valid_from"""));
    }

    private Sql presence(Map<String, Sql> values, Sql rows) {
        Sql changes = Sql.of("(select {values}, d.valid_from as _since, {last_seen} as _seen\n{rows}) o")
                .with("values", Clauses.aliased(values))
                .with("last_seen", history.lastSeen())
                .with("rows", rows);
        return history.undated(HistorySql.PRESENCE, changes);
    }

    /** A whole extract mostly repeats the last one. These joins and this filter spare the members that it repeats all further work. */
    private Sql onlyNews() {
        Sql differs = Clauses.any(List.of(
                history.sql("{d_surrogate} is null"),
                history.sql("{d_is_inferred}"),
                history.context().differ("d", "m", history.attributes())));
        if (!history.isDated()) {
            // Builds never go back in time, so a repeat need not be logged, once each version has a moment of its own.
            return history.change().before().isEmpty()
                    ? Sql.EMPTY
                    : history.sql(" left join {dimension} d on {d_is_m} and d.is_current\nwhere {differs}")
                            .with("differs", differs);
        }
        // With no index to probe, one join on equalities is the quicker way to the version that has a moment.
        String joins = history.context().capabilities().declaresKeys()
                ? """
                  left join {dimension} d on {d_is_m} and d.valid_from <= m._at and m._at < d.valid_to
                  left join {log} l on {logged} and {same_moment}"""
                : "left join ({dimension} d join {log} l on {logged}) on {d_is_m} and {same_moment}";
        return history.sql("\n" + joins + "\nwhere case when l.version is null or {differs} then 1 else 0 end = 1")
                .with("logged", history.sql("l.version = {d_surrogate} and l.\"table\" = {name} and l.derived = 0"))
                .with(
                        "same_moment",
                        Sql.of("l.moment = m._at{}", history.repeatedHour().andSameInstant()))
                .with("differs", differs);
    }

    /**
     * The members to work out anew, with whether the input has rows for each as {@code _gathered}. Tracking fewer columns,
     * or editing a rule, touches them all.
     */
    Sql affected(String observed) {
        HistoryChange change = history.change();
        Sql touched = Sql.of("select {}, o._priority from {} o", Sql.list(history.key("o")), Sql.table(observed));
        if (!change.untracked().isEmpty() || !change.ruleChange().editedRules().isEmpty()) {
            touched = history.sql("""
                    {observed}
                    union all select {key}, 0 from {dimension} d where {d_surrogate} <> {unknown} and not {d_is_inferred}""").with("observed", touched).with("key", history.key("d"));
        }
        return Sql.of("select {key}, max(t._priority) as _gathered from ({touched}) t group by {key}")
                .with("key", history.key("t"))
                .with("touched", touched);
    }

    /** The earlier observations of the affected members that still stand, in the columns of {@link #observed}. */
    Sql past(String affected) {
        // A version that has no moment in the log gives way to the input's rows, if those have dates or the history is
        // new.
        boolean rowsReplaceUnlogged =
                history.isDated() || history.change().before().isEmpty();
        boolean stagingRepeatsLogged = HistoryChange.isRecomputed(history.dimension())
                && !history.change().keepsPast();
        return history.sql("""
                select {values}, coalesce(l.moment, d.valid_from), 2, coalesce(l.derived, 0){repeat_end}
                from {affected} a join {dimension} d on {d_is_a}
                left join {log} l on {l_is_of_d}
                where not {d_is_inferred} and case when l.moment is null then {unlogged_stands} else {logged_stands} end""")
                .with("values", history.values("d"))
                .with("repeat_end", history.repeatedHour().item(Sql.raw("l.repeat_end")))
                .with("affected", Sql.table(affected))
                .with("d_is_a", history.same("d", "a"))
                .with("unlogged_stands", rowsReplaceUnlogged ? Sql.raw("a._gathered = 0") : Clauses.ALWAYS)
                .with(
                        "logged_stands",
                        stagingRepeatsLogged ? Sql.raw("a._gathered = 0 or l.derived <> 1") : Clauses.ALWAYS);
    }

    /**
     * Where rows are dated, leaving and returning say nothing of a member's values, and a change through a join nothing of
     * the columns that are not joined. Such observations take those values from the last one that did.
     */
    Sql withSourceValues(Sql observations) {
        if (!history.isDated()
                || !(history.dimension().tracking().marksDeletes()
                        || history.change().followsJoins())) {
            return observations;
        }
        Sql time = history.repeatedHour().order("t", false);
        List<String> joined = history.change().joinedColumns();
        Map<String, Sql> columns = history.timelineColumns();
        for (String name : Lists.filter(history.attributes(), attribute -> !attribute.equals(DELETED))) {
            columns.put(
                    name,
                    Sql.of("first_value({column}) over (partition by {key}, {stretch} order by {time})")
                            .with("column", Sql.column("t", name))
                            .with("key", history.key("t"))
                            .with("stretch", Sql.column("t", joined.contains(name) ? "_joining" : "_sighting"))
                            .with("time", time));
        }
        return history.sql("""
                select {columns}
                from (select t.*, count(case when t._derived < {presence} then 1 end) {so_far} as _sighting,
                        count(nullif(t._derived, {presence})) {so_far} as _joining
                      from ({observations}) t) t""")
                .with("columns", Clauses.aliased(columns))
                .with(
                        "so_far",
                        Sql.of(
                                "over (partition by {} order by {} rows unbounded preceding)",
                                Sql.list(history.key("t")),
                                time))
                .with("observations", observations);
    }
}
