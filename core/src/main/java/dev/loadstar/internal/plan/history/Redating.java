package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.Published;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Brings back the changes that earlier releases let a mistyped {@code --as-of} date in the future. They keep their keys,
 * values and order, and move to the seconds before this build.
 */
public record Redating(SqlContext context, Dimension.Minted dimension, Request request) {
    /** Whether a table was last built as of a moment that is yet to come, and that this build is earlier than. */
    public static boolean isDue(Optional<Published> published, Request request) {
        return published
                .flatMap(old -> old.basis().asOf())
                .filter(last -> last.isAfter(request.now()) && last.isAfter(request.latest()))
                .isPresent();
    }

    public List<Step> steps() {
        String moves = context.workTable("redated");
        String table = dimension.tableName();

        // Where the source dates its rows, a build dates only a member's leaving and returning.
        Sql isByBuild = dimension.tracking().isDated()
                ? Sql.of(" and derived = {}", Sql.number(HistorySql.PRESENCE))
                : Sql.EMPTY;
        Sql isLogged = Sql.of("\"table\" = {}{}", context.text(table), isByBuild);
        Expression earlier = Snippet.compile(
                "date_add('second', 0 - place, now)",
                Map.of(
                        "place", new Expression.Reference("f", "place", Type.INTEGER),
                        "now", new Expression.Literal(request.now(), Type.TIMESTAMP)));
        Sql future = Sql.of("""
                select f.moment as _was, {earlier} as _now
                from (select l.moment, {place} as place from {log} l where {is_logged} and l.moment > {horizon} group by l.moment) f""")
                .with("earlier", context.stored(earlier))
                .with("place", context.dialect().asInteger(Sql.raw("row_number() over (order by l.moment desc)")))
                .with("log", ControlTable.OBSERVATIONS.table())
                .with("is_logged", isLogged)
                .with("horizon", context.timestamp(request.latest()));
        return Lists.concat(
                context.createWork(moves, future),
                List.of(
                        move(table, Table.VALID_FROM.name(), moves, Sql.EMPTY),
                        move(table, Table.VALID_TO.name(), moves, Sql.EMPTY),
                        move(ControlTable.OBSERVATIONS.name(), "moment", moves, Sql.of(" and {}", isLogged)),
                        Count.Counter.SHIFTED.of(Clauses.countRows(moves)),
                        context.dropWork(moves),
                        refuseOverlap()));
    }

    private Step move(String table, String column, String moves, Sql more) {
        Sql isMoved = Sql.of("{} = m._was{}", Sql.column("d", column), more);
        return context.update(table, Map.of(column, Sql.raw("m._now")), Clauses.table(moves, "m"), isMoved);
    }

    private Step refuseOverlap() {
        List<Column> shown = Lists.concat(dimension.naturalKey(), List.of(Table.VALID_FROM));
        Sql overtaken = Sql.of("from {} d where d.valid_from >= d.valid_to", Sql.table(dimension.tableName()));
        String headline = dimension.tableName() + ": the changes that are dated in the future cannot move to "
                + Values.format(request.now()) + ", which is not after";
        return Offenders.rows(overtaken, "d", shown).refuse(headline, "earlier version", "Give a later --as-of.");
    }
}
