package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Tracking;
import dev.loadstar.internal.graph.fingerprint.ExpressionJson;
import dev.loadstar.internal.plan.rows.ColumnEdit;
import dev.loadstar.internal.plan.rows.DimensionSql;
import dev.loadstar.internal.plan.rows.RowPipeline;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The stored versions that there would not be, had an edited rule always been there. A version is judged by its row where
 * the source still has that, and otherwise by its own values. Where a rule reads what is not stored, all of a member's
 * versions go with its last row.
 */
public record FailedVersions(SqlContext writer, HistoryChange change, Table stored, RowPipeline rows) {
    public static boolean mayExist(HistoryChange change, Table stored) {
        Dimension.Minted dimension = change.dimension();
        // Under `deletes: mark` a member is marked instead, but a history that is worked out from staging loses rows.
        return !change.terms().editedRules().isEmpty()
                && stored.columns().containsAll(dimension.naturalKey())
                && (!dimension.upkeep().marksDeletes() || HistoryChange.isDerived(dimension));
    }

    /** Fills the work table {@link #name}, before the migration. */
    public List<Step> find() {
        String judged = writer.workTable("judged");
        return Lists.concat(
                rows.prepare(),
                writer.createWork(judged, judgedRows(), dimension().naturalKey()),
                writer.createWork(name(), versions(judged), MemberRemoval.KEY),
                List.of(writer.dropWork(judged)),
                rows.cleanUp());
    }

    public String name() {
        return writer.workTable("failed");
    }

    public Step refuse() {
        List<Column> shown = Lists.concat(dimension().naturalKey(), List.of(Table.VALID_FROM, Table.VALID_TO));
        Sql failed =
                Sql.of("from {} g join {} d on {} = g._key", Sql.table(name()), Sql.table(stored.name()), version());
        String rules = change.terms().editedRules().stream()
                .map(rule -> "'" + rule.name() + "'")
                .collect(Collectors.joining(" or "));
        return Examples.refuse(
                failed,
                shown,
                stored.name() + ": the rule " + rules + " is new or has changed, and would remove from the history",
                "version",
                "Restore `rules` to keep them, or add --allow-loss to let them go.");
    }

    /** For each row: whether it passes, whether it is the edit that fails it, and whether by a value that is not stored. */
    private Sql judgedRows() {
        Sql passed = rows.gates().passed();
        Sql passedBefore = Clauses.all(
                change.terms().earlierRules().stream().map(writer::render).toList());
        Sql failsUnseen = Clauses.any(change.terms().editedRules().stream()
                .filter(rule -> overVersion(rule).isEmpty())
                .map(rule -> ColumnEdit.withoutFailing(rule.value())
                        .map(lenient -> fails(lenient, writer.literal(false, Type.BOOLEAN)))
                        .orElse(Sql.raw("1 = 1")))
                .toList());
        Map<String, Sql> columns = new LinkedHashMap<>();
        dimension().key().forEach(part -> columns.put(part.name(), writer.stored(part.value())));
        dimension()
                .upkeep()
                .history()
                .flatMap(Tracking.History::dated)
                .ifPresent(moment -> columns.put("_at", writer.stored(moment.value())));
        columns.put("_passes", Sql.of("case when {} then 1 else 0 end", passed));
        columns.put("_fails", Sql.of("case when {} then 0 when {} then 1 else 0 end", passed, passedBefore));
        columns.put("_unseen", Sql.of("case when ({}) and ({}) then 1 else 0 end", passedBefore, failsUnseen));
        return Sql.of("select {}\nfrom {}\nwhere {}", Clauses.aliased(columns), rows.from(), rows.reachesRules());
    }

    private Sql versions(String judged) {
        DimensionSql shared = new DimensionSql(writer, dimension());
        Sql key = Sql.list(shared.naturalKey("j"));
        // A column that was added later is NULL in earlier versions, which says nothing of their rows.
        List<Sql> failing = new ArrayList<>(change.terms().editedRules().stream()
                .flatMap(rule -> overVersion(rule).stream())
                .map(rule -> fails(rule, Sql.raw("not d.is_current")))
                .toList());
        failing.add(Sql.raw("(m._unseen = 1 and m._passes = 0)"));
        Sql ownRows = Sql.EMPTY;
        Sql goes = Clauses.any(failing);
        if (dimension().upkeep().isDated()) {
            ownRows = Sql.of(
                    """

                    left join (select l.version, max(j._passes) as _passes, max(j._fails) as _fails
                               from {} j join {} d on {}
                               join {} l on l."table" = {} and l.version = {} and l.moment = j._at and l.derived < {}
                               group by l.version) v on v.version = {}""",
                    Sql.table(judged),
                    Sql.table(stored.name()),
                    shared.isMember("d", shared.naturalKey("j")),
                    ControlTable.OBSERVATIONS.table(),
                    writer.text(stored.name()),
                    version(),
                    Sql.number(Observations.PRESENCE),
                    version());
            goes = dimension().upkeep().marksDeletes()
                    ? Sql.raw("v._passes = 0 and v._fails = 1 and m._passes = 1")
                    : Sql.of("coalesce(v._passes, 0) = 0 and (v._fails = 1 or {})", goes);
        }
        return Sql.of(
                """
                select {} as _key
                from (select {}, max(j._passes) as _passes, max(j._unseen) as _unseen from {} j group by {}) m
                join {} d on {}{}
                where ({}){}""",
                version(),
                key,
                Sql.table(judged),
                key,
                Sql.table(stored.name()),
                shared.isMember("d", shared.naturalKey("m")),
                ownRows,
                goes,
                Sql.raw(stored.columns().contains(Tracking.IS_INFERRED) ? " and not d.is_inferred" : ""));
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
        return ColumnEdit.withoutFailing(rewritten)
                .filter(any -> Expressions.references(rewritten).stream()
                        .allMatch(used -> used.relation().equals("d")));
    }

    private Sql fails(Expression rule, Sql ifNull) {
        return Sql.of("not coalesce({}, {})", writer.render(rule), ifNull);
    }

    private Sql version() {
        return Sql.column("d", dimension().keyColumn());
    }

    private Dimension.Minted dimension() {
        return change.dimension();
    }
}
