package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps a history in time order through the hour that a clock repeats. Each observation carries its {@linkplain Instants
 * repeat end} as {@code _repeat_end}. Where a history's dates can have none, nothing is added to its SQL.
 */
public record RepeatedHour(SqlContext writer, Dimension dimension) {
    public static final String END = "_repeat_end";

    /** The repeat end of an input row's date. */
    public Optional<Expression> ofRow() {
        return dimension
                .upkeep()
                .history()
                .flatMap(Tracking.History::dated)
                .flatMap(dated -> Instants.attached(dated.value()));
    }

    public List<String> columns() {
        return ofRow().map(any -> END).stream().toList();
    }

    /** One more item of a select list, with its comma. */
    public Sql also(Sql repeatEnd) {
        return ofRow().map(any -> Sql.of(", {} as {}", repeatEnd, Sql.name(END)))
                .orElse(Sql.EMPTY);
    }

    /** The same for a change that a build dates. */
    public Sql alsoNone() {
        return also(writer.literal(null, Type.TIMESTAMP));
    }

    /** What sorts observations in time, and is the same for two of them only at one instant. */
    public Sql order(String alias, boolean newestFirst) {
        Sql at = Sql.column(alias, "_at");
        Sql direction = Sql.raw(newestFirst ? " desc" : "");
        return ofRow().isEmpty()
                ? Sql.of("{}{}", at, direction)
                : Sql.of("{}{}, {}{}", first(alias), direction, at, direction);
    }

    /** What a row l of the log needs, besides the same local time, to be of the instant of the gathered row m. */
    public Sql andSameInstant() {
        return ofRow().map(any -> Sql.raw(" and coalesce(l.repeat_end, l.moment) = coalesce(m._repeat_end, m._at)"))
                .orElse(Sql.EMPTY);
    }

    /** The same for the rows of two aliases. */
    public Sql andSameInstant(String left, String right) {
        return ofRow().map(any -> Sql.of(" and {} = {}", first(left), first(right)))
                .orElse(Sql.EMPTY);
    }

    /** Of the log's rows l that meet a condition, the last one's {@code _sighted} and {@code _sighted_order}. */
    public Sql lastSighting(Sql condition) {
        Sql local = Sql.of("max(case when {} then l.moment end)", condition);
        if (ofRow().isEmpty()) {
            return Sql.of("{} as _sighted, {} as _sighted_order", local, local);
        }
        Sql order = Sql.of("max(case when {} then coalesce(l.repeat_end, l.moment) end)", condition);
        return Sql.of("""
        case when max(case when {} then l.repeat_end end) = {}
          then max(case when {} and l.repeat_end is not null then l.moment end) else {} end as _sighted,
        {} as _sighted_order""", condition, order, condition, local, order);
    }

    /** The first key of {@link #order}. */
    public Sql first(String alias) {
        Sql at = Sql.column(alias, "_at");
        return ofRow().map(any -> Sql.of("coalesce({}, {})", Sql.column(alias, END), at))
                .orElse(at);
    }

    /**
     * The observations of a timeline that start a version, with its start as {@code _start}. A version whose local start is
     * not after its predecessor's starts a microsecond after it.
     */
    public Sql starts(String timeline) {
        if (ofRow().isEmpty()) {
            return Sql.of("select t.*, t._at as _start from {} t where t._starts = 1", Sql.table(timeline));
        }
        Reference at = new Reference("t", "_at", Type.TIMESTAMP);
        Expression earliest = Snippet.compile(
                "reach + version",
                Map.of(
                        "reach",
                        new Reference("t", "_reach", Type.INTEGER),
                        "version",
                        new Reference("t", "_version", Type.INTEGER)));
        Expression start = Snippet.compile(
                "case when earliest > micros then moved else at end",
                Map.of(
                        "earliest",
                        earliest,
                        "micros",
                        Instants.microsOf(at),
                        "moved",
                        Instants.timestampOf(earliest),
                        "at",
                        at));
        return Sql.of(
                """
                select t.*, {} as _start
                from (select t.*, max(case when t._version > 1 then {} - t._version end)
                        over (partition by {} order by t._version rows unbounded preceding) as _reach
                      from {} t where t._starts = 1) t""", writer.stored(start), writer.render(Instants.microsOf(at)), member("t"), Sql.table(timeline));
    }

    /**
     * A join that finds, as {@code valid_from} of an alias, the version in force at an instant. It has only the members
     * with a version that began in a second pass, since their stored starts do not tell.
     */
    Optional<Sql> join(String alias, Sql isMember, Sql local, Sql repeatEnd) {
        if (ofRow().isEmpty()) {
            return Optional.empty();
        }
        Sql repeated = begunInSecondPass();
        Sql table = Sql.table(dimension.table().name());
        Sql version = Sql.column("d", dimension.keyColumn());
        List<String> key = dimension.table().naturalKey();
        Sql next = Sql.of("over (partition by {} order by v.valid_from)", member("v"));
        Sql spans = Sql.of(
                """
                select v.*, lead(v._order) {} as _next_order, lead(v._local) {} as _next_local
                from (select {}, d.valid_from, coalesce(f._order, d.valid_from) as _order, coalesce(f._local, d.valid_from) as _local
                      from (select distinct {} from ({}) f join {} d on {} = f.version) a
                      join {} d on {} and d.valid_from < d.valid_to
                      left join ({}) f on f.version = {} and d.valid_from > {}) v""",
                next,
                next,
                member("d"),
                member("d"),
                repeated,
                table,
                version,
                table,
                Clauses.equal(Clauses.columns("d", key), Clauses.columns("a", key)),
                repeated,
                version,
                writer.literal(Tracking.History.BEGINNING, Type.TIMESTAMP));
        Sql order = Sql.of("coalesce({}, {})", repeatEnd, local);
        return Optional.of(Sql.of(
                "\nleft join ({}) {} on {} and {} and not coalesce({}, {})",
                spans,
                Sql.name(alias),
                isMember,
                hasBegun(alias, "", order, local),
                hasBegun(alias, "_next", order, local),
                writer.literal(false, Type.BOOLEAN)));
    }

    /**
     * The stored versions, each with the start that it has in a timeline as {@code _start}. One that began in a second pass
     * is known by that instant ({@code _follows}), since a late change before it moves its stored start.
     */
    public Optional<Sql> restarted(String timeline) {
        List<String> key = dimension.table().naturalKey();
        return ofRow().map(any -> Sql.of(
                """
                (select {}, {}, d.valid_from, d.valid_to, coalesce(s._start, d.valid_from) as _start,
                        case when s._start is null then 0 else 1 end as _follows
                 from {} d left join ({}) f on f.version = {} and d.valid_from > {}
                 left join ({}) s on {} and s._at = f._local and s._repeat_end = f._order)""",
                Sql.column("d", dimension.keyColumn()),
                member("d"),
                Sql.table(dimension.table().name()),
                begunInSecondPass(),
                Sql.column("d", dimension.keyColumn()),
                writer.literal(Tracking.History.BEGINNING, Type.TIMESTAMP),
                starts(timeline),
                Clauses.equal(Clauses.columns("s", key), Clauses.columns("d", key))));
    }

    /** The versions whose first observation is of a second pass, with its local time and its repeat end. */
    private Sql begunInSecondPass() {
        Sql log = Sql.of(
                "{} l where l.\"table\" = {}",
                ControlTable.OBSERVATIONS.table(),
                writer.text(dimension.table().name()));
        return Sql.of("""
                select l.version, min(l.moment) as _local, min(l.repeat_end) as _order
                from {} and l.version in (select l.version from {} and l.repeat_end is not null)
                group by l.version having min(coalesce(l.repeat_end, l.moment)) = min(l.repeat_end)""", log, log);
    }

    private static Sql hasBegun(String alias, String which, Sql order, Sql local) {
        Sql start = Sql.column(alias, which + "_order");
        return Sql.of(
                "({} < {} or ({} = {} and {} <= {}))",
                start,
                order,
                start,
                order,
                Sql.column(alias, which + "_local"),
                local);
    }

    /** For any other member, all of a second pass has the version that was in force at the end of the first. */
    static Expression onTheClock(Expression moment) {
        return Instants.attached(moment)
                .map(end -> Snippet.compile(
                        "case when ends is null then t else last end",
                        Map.of(
                                "ends",
                                end,
                                "t",
                                Instants.detached(moment),
                                "last",
                                Instants.timestampOf(
                                        Snippet.compile("micros - 1", Map.of("micros", Instants.microsOf(end)))))))
                .orElse(moment);
    }

    private Sql member(String alias) {
        return Sql.list(Clauses.columns(alias, dimension.table().naturalKey()));
    }
}
