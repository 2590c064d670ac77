package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.rows.RepeatedHour;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What is known of the members that a build touches: what it observes, and what was observed before. The log holds only
 * the moments; the values of each are those of the version that it belongs to, so a change of columns never touches it.
 *
 * @param members the work table of gathered rows, each with its moment as {@code _at}
 */
public record Observations(
        SqlContext writer, Dimension.Minted dimension, HistoryChange change, String members, LocalDateTime asOf) {
    /** In the log's column derived, beside 0 for a row that is gone and 1 for one that staging keeps: a member left or returned. */
    static final long PRESENCE = 2;

    /** In the same column: a joined value changed, while the member's own row did not. */
    static final long JOINED = 3;

    private static final String DELETED = Tracking.IS_DELETED.name();

    List<String> key() {
        return dimension.table().naturalKey();
    }

    /** Every column that an observation has a value for, but for the natural key. */
    List<String> attributes() {
        List<Column> kept = List.of(Table.VALID_FROM, Table.VALID_TO, Table.IS_CURRENT);
        return dimension.table().columns().stream()
                .skip(1)
                .filter(column -> !key().contains(column.name())
                        && !kept.contains(column)
                        && !(dimension.upkeep().infers() && column.equals(Tracking.IS_INFERRED)))
                .map(Column::name)
                .toList();
    }

    /** The last moment at which the source had the version d, if it ever had. */
    Sql lastSeen() {
        return Sql.of(
                "(select max(l.moment) from {} l where l.\"table\" = {} and l.version = {} and l.derived <> {})",
                ControlTable.OBSERVATIONS.table(),
                writer.text(dimension.table().name()),
                version("d"),
                Sql.number(PRESENCE));
    }

    /** The moment of a change o that no row dates: as of the build, but never before its version was last seen. */
    Sql undatedMoment() {
        Expression seen = new Expression.Reference("o", "_seen", Type.TIMESTAMP);
        String after = isDated() ? "case when seen >= now then date_add('second', 1, seen) end" : "seen";
        Expression moment = Snippet.compile(
                "greatest(now, since, " + after + ")",
                Map.of(
                        "seen",
                        seen,
                        "now",
                        new Expression.Literal(asOf, Type.TIMESTAMP),
                        "since",
                        new Expression.Reference("o", "_since", Type.TIMESTAMP)));
        return writer.render(moment);
    }

    private Sql presence(List<Sql> values, Sql rows) {
        List<String> names = Lists.concat(key(), attributes());
        return Sql.of(
                "select {}, {}, 0, {}{}\nfrom (select {}, d.valid_from as _since, {} as _seen\n{}) o",
                Sql.list(Clauses.columns("o", names)),
                undatedMoment(),
                Sql.number(PRESENCE),
                repeatedHour().alsoNone(),
                Clauses.aliased(values, names),
                lastSeen(),
                rows);
    }

    /**
     * Where rows are dated, leaving and returning say nothing of a member's values, and a change through a join nothing
     * of the others: those are the source's last ones.
     */
    Sql withSourceValues(Sql observations) {
        if (!isDated() || !(dimension.upkeep().marksDeletes() || change.followsJoins())) {
            return observations;
        }
        Sql member = Sql.list(Clauses.columns("t", key()));
        List<String> joined = change.joinedColumns();
        Map<String, Sql> columns = new LinkedHashMap<>();
        for (String name : Lists.concat(
                key(), attributes(), List.of("_at", "_derived"), repeatedHour().columns())) {
            boolean carried = attributes().contains(name) && !name.equals(DELETED);
            columns.put(
                    name,
                    carried
                            ? Sql.of(
                                    "first_value({}) over (partition by {}, {} order by {})",
                                    Sql.column("t", name),
                                    member,
                                    Sql.column("t", joined.contains(name) ? "_joining" : "_sighting"),
                                    repeatedHour().order("t", false))
                            : Sql.column("t", name));
        }
        Sql soFar = Sql.of(
                "over (partition by {} order by {} rows unbounded preceding)",
                member,
                repeatedHour().order("t", false));
        return Sql.of(
                """
                select {}
                from (select t.*, count(case when t._derived < {} then 1 end) {} as _sighting,
                             count(nullif(t._derived, {})) {} as _joining
                      from ({}) t) t""", Clauses.aliased(columns), Sql.number(PRESENCE), soFar, Sql.number(PRESENCE), soFar, observations);
    }

    /** This build's observations. Of two at one moment, the one with the lower {@code _priority} counts. */
    Sql observed() {
        List<Sql> parts = new ArrayList<>();
        Sql gathered = Sql.of(
                "select {}, m._at, 1 as _priority, {} as _derived{}\nfrom {} m",
                values("m"),
                Sql.number(HistoryChange.isDerived(dimension) ? 1 : 0),
                repeatedHour().also(Sql.column("m", RepeatedHour.END)),
                Sql.table(members));
        parts.add(HistoryChange.isDerived(dimension) ? gathered : Sql.of("{}{}", gathered, withoutWhatIsKnown()));
        if (dimension.upkeep().marksDeletes()) {
            List<Sql> deleted = Lists.concat(key(), attributes()).stream()
                    .map(column ->
                            column.equals(DELETED) ? writer.literal(true, Type.BOOLEAN) : Sql.column("d", column))
                    .toList();

            parts.add(presence(
                    deleted,
                    Sql.of(
                            "from {} d left join {} p on {} and p._present = 1\nwhere d.is_current and not d.is_deleted and not {} and {} is null",
                            table(),
                            Sql.table(members),
                            same("d", "p"),
                            isInferred(),
                            Sql.column("p", key().get(0)))));
            // A member that returns with the date that it left with is back as of this build.
            parts.add(presence(
                    Clauses.columns("m", Lists.concat(key(), attributes())),
                    Sql.of(
                            "from {} d join {} m on {}\nwhere d.is_current and d.is_deleted and m._present = 1 and m._at <= d.valid_from",
                            table(),
                            newest(),
                            same("d", "m"))));
        }
        new JoinedChanges(this).observed().ifPresent(parts::add);
        return Sql.join("\nunion all\n", parts);
    }

    /** A whole extract mostly repeats the last one. Leaving that out spares those members all further work. */
    private Sql withoutWhatIsKnown() {
        List<Sql> differs = List.of(
                Sql.of("{} is null", version("d")),
                isInferred(),
                writer.differ(Clauses.columns("d", attributes()), Clauses.columns("m", attributes())));
        if (!isDated()) {
            // Builds never go back in time, so their repeats need no logging, once each version has a moment of its
            // own.
            return change.before().isEmpty()
                    ? Sql.EMPTY
                    : Sql.of(
                            " left join {} d on {} and d.is_current\nwhere {}",
                            table(),
                            same("d", "m"),
                            Clauses.any(differs));
        }
        Sql log = ControlTable.OBSERVATIONS.table();
        Sql logged = Sql.of(
                "l.version = {} and l.\"table\" = {} and l.derived = 0",
                version("d"),
                writer.text(dimension.table().name()));
        Sql sameMoment = Sql.of("l.moment = m._at{}", repeatedHour().andSameInstant());
        // With no index to probe, one join on equalities is the quicker way to the version that has a moment.
        Sql known = writer.capabilities().declaresKeys()
                ? Sql.of(
                        "left join {} d on {} and d.valid_from <= m._at and m._at < d.valid_to\nleft join {} l on {} and {}",
                        table(),
                        same("d", "m"),
                        log,
                        logged,
                        sameMoment)
                : Sql.of(
                        "left join ({} d join {} l on {}) on {} and {}",
                        table(),
                        log,
                        logged,
                        same("d", "m"),
                        sameMoment);
        return Sql.of(
                "\n{}\nwhere case when l.version is null or {} then 1 else 0 end = 1", known, Clauses.any(differs));
    }

    /** The members to work out anew, with whether the input has rows for each. Narrowing the history or its rules touches them all. */
    Sql affected(String observed) {
        Sql touched =
                Sql.of("select {}, o._priority from {} o", Sql.list(Clauses.columns("o", key())), Sql.table(observed));
        if (!change.released().isEmpty() || !change.terms().editedRules().isEmpty()) {
            touched = Sql.of(
                    "{}\nunion all select {}, 0 from {} d where {} <> {} and not {}",
                    touched,
                    Sql.list(Clauses.columns("d", key())),
                    table(),
                    version("d"),
                    Sql.number(Dimension.UNKNOWN),
                    isInferred());
        }
        Sql key = Sql.list(Clauses.columns("t", key()));
        return Sql.of("select {}, max(t._priority) as _gathered from ({}) t group by {}", key, touched, key);
    }

    /** The earlier observations of the affected members, in the columns of {@link #observed}. */
    Sql past(String affected) {
        return Sql.of(
                """
                select {}, coalesce(l.moment, d.valid_from), 2, coalesce(l.derived, 0){}
                from {} a join {} d on {}
                left join {} l on l."table" = {} and l.version = {}
                where not {} and case when l.moment is null then {} else {} end""",
                values("d"),
                repeatedHour().also(Sql.raw("l.repeat_end")),
                Sql.table(affected),
                table(),
                same("d", "a"),
                ControlTable.OBSERVATIONS.table(),
                writer.text(dimension.table().name()),
                version("d"),
                isInferred(),
                Sql.raw(isDated() || change.before().isEmpty() ? "a._gathered = 0" : "1 = 1"),
                Sql.raw(
                        HistoryChange.isDerived(dimension) && !change.keepsPast()
                                ? "a._gathered = 0 or l.derived <> 1"
                                : "1 = 1"));
    }

    /** Forgets the moments of the versions that meet a condition. */
    public static Step forget(SqlContext writer, String dimension, Sql condition) {
        return Step.run(writer.dialect()
                .delete(
                        ControlTable.OBSERVATIONS.name(),
                        Sql.of("\"table\" = {} and {}", writer.text(dimension), condition)));
    }

    Sql same(String left, String right) {
        return Clauses.equal(Clauses.columns(left, key()), Clauses.columns(right, key()));
    }

    Sql version(String alias) {
        return Sql.column(alias, dimension.keyColumn());
    }

    Sql moment(LocalDateTime value) {
        return writer.literal(value, Type.TIMESTAMP);
    }

    Sql table() {
        return Sql.table(dimension.table().name());
    }

    public Sql newest() {
        return isDated()
                ? Sql.of(
                        "(select * from (select m.*, row_number() over (partition by {} order by {}) as _recency from {} m) r where r._recency = 1)",
                        Sql.list(Clauses.columns("m", key())),
                        repeatedHour().order("m", true),
                        Sql.table(members))
                : Sql.table(members);
    }

    private Sql values(String alias) {
        return Sql.list(Clauses.columns(alias, Lists.concat(key(), attributes())));
    }

    Sql isInferred() {
        return dimension.upkeep().infers() ? Sql.column("d", Tracking.IS_INFERRED.name()) : Sql.raw("(1 = 0)");
    }

    public RepeatedHour repeatedHour() {
        return new RepeatedHour(writer, dimension);
    }

    boolean isDated() {
        return dimension.upkeep().isDated();
    }
}
