package dev.loadstar.internal.plan.dimension;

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
 * Keeps a history in time order through the hour that a clock repeats when it goes back. An observation of that hour's
 * second pass carries the hour's {@linkplain Instants end} as {@code _repeat_end}, and so sorts after all of the first
 * pass. Where a history's dates can have no such end, nothing is added to its SQL.
 */
public record RepeatedHour(SqlContext context, Dimension dimension) {
    public static final String END = "_repeat_end";

    /** The repeat end of an input row's date. */
    public Optional<Expression> ofRow() {
        return dimension
                .tracking()
                .history()
                .flatMap(Tracking.History::dated)
                .flatMap(dated -> Instants.attached(dated.value()));
    }

    public boolean applies() {
        return ofRow().isPresent();
    }

    public List<String> columns() {
        return applies() ? List.of(END) : List.of();
    }

    /** A repeat end as one more item of a select list, with its comma. */
    public Sql item(Sql repeatEnd) {
        return applies() ? Sql.of(", {} as {}", repeatEnd, Sql.name(END)) : Sql.EMPTY;
    }

    /** What sorts observations in time, and is the same for two of them only at one instant. */
    public Sql order(String alias, boolean newestFirst) {
        Sql at = Sql.column(alias, "_at");
        return Sql.list(
                Clauses.each(newestFirst ? "{} desc" : "{}", applies() ? List.of(sortKey(alias), at) : List.of(at)));
    }

    /** The first key of {@link #order}. */
    public Sql sortKey(String alias) {
        Sql at = Sql.column(alias, "_at");
        return applies() ? Sql.of("coalesce({}, {})", Sql.column(alias, END), at) : at;
    }

    /** What a row l of the log needs, besides the same local time, to be of the instant of the input's row m. */
    public Sql andSameInstant() {
        return Clauses.onlyIf(applies(), " and coalesce(l.repeat_end, l.moment) = coalesce(m._repeat_end, m._at)");
    }

    /** The same for the rows of two aliases. */
    public Sql andSameInstant(String left, String right) {
        return applies() ? Sql.of(" and {} = {}", sortKey(left), sortKey(right)) : Sql.EMPTY;
    }

    /** Of the log's rows l that meet a condition, the last one's local time and sort key: {@code _sighted} and {@code _sighted_order}. */
    public Sql lastSighting(Sql condition) {
        Sql local = Sql.of("max(case when {} then l.moment end)", condition);
        if (!applies()) {
            return Sql.of("{local} as _sighted, {local} as _sighted_order").with("local", local);
        }
        return Sql.of("""
                case when max(case when {counts} then l.repeat_end end) = {order}
                  then max(case when {counts} and l.repeat_end is not null then l.moment end) else {local} end as _sighted,
                {order} as _sighted_order""")
                .with("order", Sql.of("max(case when {} then coalesce(l.repeat_end, l.moment) end)", condition))
                .with("counts", condition)
                .with("local", local);
    }

    /**
     * The observations of a timeline that start a version, with its start as {@code _start}. A version whose local start is
     * not after its predecessor's starts a microsecond after it.
     */
    public Sql starts(String timeline) {
        if (!applies()) {
            return Sql.of("select t.*, t._at as _start from {} t where t._starts = 1", Sql.table(timeline));
        }
        Reference at = new Reference("t", "_at", Type.TIMESTAMP);
        Expression micros = Instants.microsOf(at);
        Reference reach = new Reference("t", "_reach", Type.INTEGER);
        Expression earliest = Snippet.compile(
                "reach + version", Map.of("reach", reach, "version", new Reference("t", "_version", Type.INTEGER)));
        Expression start = Snippet.compile(
                "case when earliest > micros then moved else at end",
                Map.of("earliest", earliest, "micros", micros, "moved", Instants.timestampOf(earliest), "at", at));
        return Sql.of("""
                select t.*, {start} as _start
                from (select t.*, max(case when t._version > 1 then {micros} - t._version end)
                        over (partition by {key} order by t._version rows unbounded preceding) as _reach
                      from {timeline} t where t._starts = 1) t""")
                .with("start", context.stored(start))
                .with("micros", context.render(micros))
                .with("key", key("t"))
                .with("timeline", Sql.table(timeline));
    }

    /**
     * A join that finds, as {@code valid_from} of an alias, the version in force at an instant. It has only the versions
     * that began in a second pass, and the one before each, since the stored starts tell of all others.
     */
    public Sql join(String alias, Sql isMember, Sql local, Sql repeatEnd) {
        Sql order = Sql.of("coalesce({}, {})", repeatEnd, local);
        return sql("""

                left join (select * from (
                  select v.*, lead(v._order) {in_order} as _next_order, lead(v._local) {in_order} as _next_local,
                         lead(v._is_second) {in_order} as _next_is_second
                  from (select {key}, d.valid_from, coalesce(f._order, d.valid_from) as _order, coalesce(f._local, d.valid_from) as _local,
                               case when f.version is null then 0 else 1 end as _is_second
                        from (select distinct {key} from ({second_pass}) f join {dimension} d on {d_surrogate} = f.version) a
                        join {dimension} d on {d_is_a} and d.valid_from < d.valid_to
                        left join ({second_pass}) f on f.version = {d_surrogate} and d.valid_from > {beginning}) v
                  ) v where v._is_second = 1 or v._next_is_second = 1
                ) {alias} on {is_member} and {has_begun} and not coalesce({next_has_begun}, {false})""")
                .with("in_order", Sql.of("over (partition by {} order by v.valid_from)", key("v")))
                .with("d_is_a", Clauses.equal("d", "a", dimension.table().naturalKey()))
                .with("alias", Sql.name(alias))
                .with("is_member", isMember)
                .with("has_begun", hasBegun(alias, "", order, local))
                .with("next_has_begun", hasBegun(alias, "_next", order, local))
                .with("false", context.bool(false));
    }

    /**
     * The stored versions, each with the start that it has in a timeline as {@code _start}. One that began in a second pass
     * is known by that instant ({@code _follows}), since a late change before it moves its stored start.
     */
    public Sql restarted(String timeline) {
        return sql("""
                (select {d_surrogate}, {key}, d.valid_from, d.valid_to, coalesce(s._start, d.valid_from) as _start,
                   case when s._start is null then 0 else 1 end as _follows
                 from {dimension} d left join ({second_pass}) f on f.version = {d_surrogate} and d.valid_from > {beginning}
                 left join ({starts}) s on {s_is_d} and s._at = f._local and s._repeat_end = f._order)""")
                .with("starts", starts(timeline))
                .with("s_is_d", Clauses.equal("s", "d", dimension.table().naturalKey()));
    }

    /** {@code {second_pass}} is the versions whose first observation is of a second pass, with its local time and its repeat end. */
    private Sql sql(String template) {
        DimensionSql shared = new DimensionSql(context, dimension);
        Sql secondPass = shared.sql("""
                select l.version, min(l.moment) as _local, min(l.repeat_end) as _order
                from {log} l where l."table" = {name}
                  and l.version in (select l.version from {log} l where l."table" = {name} and l.repeat_end is not null)
                group by l.version having min(coalesce(l.repeat_end, l.moment)) = min(l.repeat_end)""").with("log", ControlTable.OBSERVATIONS.table());
        return shared.sql(template)
                .with("key", key("d"))
                .with("second_pass", secondPass)
                .with("beginning", context.timestamp(Tracking.History.BEGINNING));
    }

    private static Sql hasBegun(String alias, String which, Sql order, Sql local) {
        return Sql.of("({start} < {order} or ({start} = {order} and {local_start} <= {local}))")
                .with("start", Sql.column(alias, which + "_order"))
                .with("order", order)
                .with("local_start", Sql.column(alias, which + "_local"))
                .with("local", local);
    }

    /**
     * The local time by which to look up a member that {@link #join} does not have. A moment in the second pass becomes the
     * last one of the first, since the version of that moment was in force all through the second.
     */
    public static Expression localTime(Expression moment) {
        return Instants.attached(moment)
                .map(end -> {
                    Expression last = Instants.timestampOf(
                            Snippet.compile("micros - 1", Map.of("micros", Instants.microsOf(end))));
                    return Snippet.compile(
                            "case when ends is null then t else last end",
                            Map.of("ends", end, "t", Instants.detached(moment), "last", last));
                })
                .orElse(moment);
    }

    private Sql key(String alias) {
        return Sql.list(Clauses.columns(alias, dimension.table().naturalKey()));
    }
}
