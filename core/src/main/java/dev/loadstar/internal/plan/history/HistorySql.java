package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.dimension.RepeatedHour;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What the SQL of one load of a dimension's history shares. The aliases are the same throughout: d is a stored version, m
 * a row of the input, and l a row of the log.
 *
 * <p>The log, {@code loadstar_observations}, holds the moments at which each version was observed. The values are those
 * of the version, so a change of columns never touches the log. Its column {@code derived} tells where a moment came from:
 * 0 is a row that staging does not keep, 1 a row that it keeps, and the others are {@link #PRESENCE} and {@link #JOINED}.
 *
 * @param members the work table or view of the rows that load, each with its moment as {@code _at}
 */
public record HistorySql(
        SqlContext context, Dimension.Minted dimension, HistoryChange change, String members, LocalDateTime asOf) {
    /** A member left its source, or returned. */
    static final long PRESENCE = 2;

    /** A joined value changed, while the member's own row did not. */
    static final long JOINED = 3;

    /** A template with the holes of {@link DimensionSql#sql} filled, and those below. */
    Sql sql(String template) {
        DimensionSql shared = new DimensionSql(context, dimension);
        return shared.sql(template)
                .withAny("members", Sql.table(members))
                .withAny("newest", newest())
                .withAny("log", ControlTable.OBSERVATIONS.table())
                .withAny("l_is_of_d", shared.sql("l.\"table\" = {name} and l.version = {d_surrogate}"))
                .withAny("d_is_m", same("d", "m"))
                .withAny(
                        "d_is_inferred",
                        dimension.tracking().infers()
                                ? Sql.column("d", Tracking.IS_INFERRED.name())
                                : Sql.raw("(1 = 0)"))
                .withAny("presence", Sql.number(PRESENCE))
                .withAny("joined", Sql.number(JOINED))
                .withAny("beginning", context.timestamp(Tracking.History.BEGINNING))
                .withAny("end", context.timestamp(Tracking.History.END));
    }

    /** Each member's newest row of the input. */
    public Sql newest() {
        if (!isDated()) {
            return Sql.table(members);
        }
        return Sql.of("""
                (select * from (select m.*, row_number() over (partition by {key} order by {newest_first}) as _recency
                                from {members} m) r where r._recency = 1)""")
                .with("key", key("m"))
                .with("newest_first", repeatedHour().order("m", true))
                .with("members", Sql.table(members));
    }

    /** The last moment at which the source had the version d, if it ever had. */
    Sql lastSeen() {
        return sql("(select max(l.moment) from {log} l where {l_is_of_d} and l.derived <> {presence})");
    }

    /**
     * The observations of the changes o that no row dates, in the columns of {@link Observations#observed}. Their moment is the
     * build's, but never before their version began ({@code _since}) or was last seen ({@code _seen}).
     */
    Sql undated(long derived, Sql from) {
        String after = isDated() ? "case when seen >= now then date_add('second', 1, seen) end" : "seen";
        Map<String, Expression> names = new HashMap<>(Map.of("now", new Expression.Literal(asOf, Type.TIMESTAMP)));
        Stream.of("seen", "since")
                .forEach(name -> names.put(name, new Expression.Reference("o", "_" + name, Type.TIMESTAMP)));
        return Sql.of("select {values}, {moment}, 0, {derived}{repeat_end}\nfrom {from}")
                .with("values", values("o"))
                .with("moment", context.render(Snippet.compile("greatest(now, since, " + after + ")", names)))
                .with("derived", derived)
                .with("repeat_end", repeatedHour().item(context.timestamp(null)))
                .with("from", from);
    }

    /** Every column that an observation has a value for, but for the natural key. */
    List<String> attributes() {
        List<Column> computed = List.of(Table.VALID_FROM, Table.VALID_TO, Table.IS_CURRENT);
        return new DimensionSql(context, dimension)
                .loaded().stream()
                        .filter(column -> !keyNames().contains(column.name())
                                && !computed.contains(column)
                                && !(dimension.tracking().infers() && column.equals(Tracking.IS_INFERRED)))
                        .map(Column::name)
                        .toList();
    }

    List<String> keyNames() {
        return dimension.table().naturalKey();
    }

    /** The natural key, then the attributes. */
    List<String> valueNames() {
        return Lists.concat(keyNames(), attributes());
    }

    /** The columns of the observations t of a timeline, by their names. */
    Map<String, Sql> timelineColumns() {
        return Clauses.byName(
                "t",
                Lists.concat(
                        valueNames(), List.of("_at", "_derived"), repeatedHour().columns()));
    }

    List<Sql> key(String alias) {
        return Clauses.columns(alias, keyNames());
    }

    List<Sql> values(String alias) {
        return Clauses.columns(alias, valueNames());
    }

    /** Whether two rows are of one member. */
    Sql same(String left, String right) {
        return Clauses.equal(left, right, keyNames());
    }

    public RepeatedHour repeatedHour() {
        return new RepeatedHour(context, dimension);
    }

    boolean isDated() {
        return dimension.tracking().isDated();
    }
}
