package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Leniency;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.graph.fingerprint.ExpressionJson;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.rows.RowPipeline;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The stored versions that a new or edited rule removes, as if it had always been there. A version is judged by its row
 * where the source still has that, and otherwise by its own values. If a rule reads a value that is not stored, a member
 * loses all of its versions once none of its rows passes.
 */
public record FailedVersions(SqlContext context, HistoryChange change, Table stored, RowPipeline rows) {
    public static boolean mayExist(HistoryChange change, Table stored) {
        Dimension.Minted dimension = change.dimension();
        // Under `deletes: mark` a member is marked instead, but a history that is worked out from staging loses rows.
        return !change.ruleChange().editedRules().isEmpty()
                && stored.columns().containsAll(dimension.naturalKey())
                && (!dimension.tracking().marksDeletes() || HistoryChange.isRecomputed(dimension));
    }

    /** Fills the work table {@link #name}, before the migration. */
    public List<Step> find() {
        String judged = context.workTable("judged");
        return Lists.concat(
                rows.prepare(),
                context.createWork(judged, judgedRows(), dimension().naturalKey()),
                context.createWork(name(), versions(judged), MemberRemoval.KEY),
                List.of(context.dropWork(judged)),
                rows.cleanUp());
    }

    public String name() {
        return context.workTable("failed");
    }

    public Step refuse() {
        List<Column> shown = Lists.concat(dimension().naturalKey(), List.of(Table.VALID_FROM, Table.VALID_TO));
        Sql failed = shared().sql("from {failed} g join {dimension} d on {d_surrogate} = g._key")
                .with("failed", Sql.table(name()));
        String rules = change.ruleChange().editedRules().stream()
                .map(rule -> "'" + rule.name() + "'")
                .collect(Collectors.joining(" or "));
        return Offenders.rows(failed, "d", shown)
                .refuse(
                        stored.name() + ": the rule " + rules
                                + " is new or has changed, and would remove from the history",
                        "version",
                        "Restore `rules` to keep them, or add --allow-loss to let them go.");
    }

    /** For each row: whether it passes, whether it is the edit that fails it, and whether by a value that is not stored. */
    private Sql judgedRows() {
        Sql passed = rows.filters().passed();
        Sql passedBefore = Clauses.all(Lists.map(change.ruleChange().earlierRules(), context::render));
        Sql failsUnseen = Clauses.any(change.ruleChange().editedRules().stream()
                .filter(rule -> overVersion(rule).isEmpty())
                .map(rule -> Leniency.of(rule.value())
                        .map(lenient -> fails(lenient, context.bool(false)))
                        .orElse(Clauses.ALWAYS))
                .toList());
        Map<String, Sql> columns = context.stored(dimension().key());
        dimension()
                .tracking()
                .history()
                .flatMap(Tracking.History::dated)
                .ifPresent(moment -> columns.put("_at", context.stored(moment.value())));
        columns.put("_passes", Clauses.flag(passed));
        columns.put("_fails", Sql.of("case when {} then 0 when {} then 1 else 0 end", passed, passedBefore));
        columns.put("_unseen", Clauses.flag(Sql.of("({}) and ({})", passedBefore, failsUnseen)));
        return Clauses.select(columns, rows.beforeRules());
    }

    /** The versions that go. Here m sums up all rows of a member, and v the rows that gave one version. */
    private Sql versions(String judged) {
        // A column that was added later is NULL in earlier versions, which says nothing of their rows.
        List<Sql> failing = new ArrayList<>();
        for (Formula rule : change.ruleChange().editedRules()) {
            overVersion(rule).ifPresent(test -> failing.add(fails(test, Sql.raw("not d.is_current"))));
        }
        failing.add(Sql.raw("(m._unseen = 1 and m._passes = 0)"));
        Sql ownRows = Sql.EMPTY;
        Sql goes = Clauses.any(failing);
        if (dimension().tracking().isDated()) {
            ownRows = shared().sql("""

                    left join (select l.version, max(j._passes) as _passes, max(j._fails) as _fails
                               from {judged} j join {dimension} d on {d_is_j}
                               join {log} l on l."table" = {name} and l.version = {d_surrogate}
                                 and l.moment = j._at and l.derived < {presence}
                               group by l.version) v on v.version = {d_surrogate}""")
                    .with("judged", Sql.table(judged))
                    .with("d_is_j", shared().isMemberFor("j"))
                    .with("log", ControlTable.OBSERVATIONS.table())
                    .with("presence", HistorySql.PRESENCE);
            goes = dimension().tracking().marksDeletes()
                    ? Sql.raw("v._passes = 0 and v._fails = 1 and m._passes = 1")
                    : Sql.of("coalesce(v._passes, 0) = 0 and (v._fails = 1 or {})", goes);
        }
        return shared().sql("""
                select {d_surrogate} as _key
                from (select {key}, max(j._passes) as _passes, max(j._unseen) as _unseen from {judged} j group by {key}) m
                join {dimension} d on {d_is_m}{own_rows}
                where ({goes}){real}""")
                .with("key", shared().naturalKey("j"))
                .with("judged", Sql.table(judged))
                .with("d_is_m", shared().isMemberFor("m"))
                .with("own_rows", ownRows)
                .with("goes", goes)
                .with(
                        "real",
                        Clauses.onlyIf(stored.columns().contains(Tracking.IS_INFERRED), " and not d.is_inferred"));
    }

    /** A rule over the columns of a version d, if those hold all that it reads. */
    private Optional<Expression> overVersion(Formula rule) {
        Map<String, String> formulas = change.published().orElseThrow().basis().formulas();
        Expression rewritten = Expressions.replace(
                rule.value(),
                part -> dimension().columns().stream()
                        .filter(column -> column.value().equals(part)
                                && stored.columns().contains(column.column())
                                && ExpressionJson.write(part).equals(formulas.get(column.name())))
                        .<Expression>map(column -> new Expression.Reference("d", column.name(), part.type()))
                        .findFirst());
        return Leniency.of(rewritten)
                .filter(any -> Expressions.references(rewritten).stream()
                        .allMatch(used -> used.relation().equals("d")));
    }

    private Sql fails(Expression rule, Sql ifNull) {
        return Sql.of("not coalesce({}, {})", context.render(rule), ifNull);
    }

    private DimensionSql shared() {
        return new DimensionSql(context, dimension());
    }

    private Dimension.Minted dimension() {
        return change.dimension();
    }
}
