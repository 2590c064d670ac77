package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Grouping;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.KeyCounts;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.ParkedEntry;
import dev.loadstar.ledger.Verdict;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds one table's entries of {@code loadstar_rejects}, which {@link RejectLog} then writes. */
public record RejectSql(SqlContext context, String table) {
    /** Rejects the located rows of a FROM clause, each with an entry that holds all of its values. */
    List<Step> rows(String reason, Sql detail, Pipeline pipeline, InputRows input, Sql from) {
        List<Reference> columns = Lists.map(pipeline.input().columns(), Input::reference);
        Sql values = object(Lists.map(columns, Reference::column), columns);
        Map<String, Sql> entry = entry(context.render(Input.FILE), detail, context.render(Input.ROW), values);
        if (InputSql.mode(pipeline.input()) == IncrementalMode.SNAPSHOTS) {
            entry.put(Input.AS_OF.column(), context.stored(Input.AS_OF));
        }
        return new RejectLog(context, table, reason).rows(Clauses.select(entry, from), pipeline, input);
    }

    /** Rejects the groups of a FROM clause. A group comes from no one row. */
    List<Step> groups(String reason, Sql detail, Grouping grouping, Sql from) {
        List<String> names = new ArrayList<>();
        for (Formula value : grouping.values()) {
            names.add(names.contains(value.name()) ? value.name() + " " + (names.size() + 1) : value.name());
        }
        Map<String, Sql> entry = placeless(detail, object(names, grouping.columns()));
        return new RejectLog(context, table, reason).groups(Clauses.select(entry, from));
    }

    /**
     * Lists the keys of a role's orphans, each with its number of rows.
     *
     * @param waits whether they are also noted as {@link WaitingKeys}
     */
    List<Step> parked(Lookup lookup, KeyCounts keys, boolean waits) {
        Sql count = context.render(Expressions.cast(new Reference("o", "_copies", Type.INTEGER), Type.TEXT));
        Sql values = Sql.balanced("||", List.of(parkedKey(lookup), count, context.text("}")));
        Map<String, Sql> entry = placeless(orphanDetail(lookup), values);
        entry.put("_key", context.dialect().workColumn(parkedKey(lookup), Type.TEXT));
        entry.put("_copies", Sql.column("o", "_copies"));
        Sql entries = Clauses.select(entry, Sql.of("from ({}) o", keys.query()));
        return new RejectLog(context, table, ParkedEntry.REASON).keys(entries, waits);
    }

    /** The JSON of the entry for such a key o, up to where its number of rows follows. */
    public Sql parkedKey(Lookup lookup) {
        List<Column> key = Clauses.keyColumns(Lists.map(lookup.by(), Formula::column));
        List<Reference> parts = Lists.map(key, part -> new Reference("o", part.name(), part.type()));
        return Sql.balanced(
                "||",
                List.of(
                        context.text("{\"role\":" + Json.write(lookup.role()) + ",\"key\":"),
                        object(Lists.map(lookup.dimension().naturalKey(), Column::name), parts),
                        context.text(ParkedEntry.BEFORE_COUNT.substring(1))));
    }

    /** For a profile: the rows that staging set aside. */
    public Step badValues() {
        Sql own = Sql.of("{} = {}", Sql.column("r", "table"), context.text(table));
        Sql bad = Sql.of("from {} r where {}", ControlTable.REJECTS.table(), own);
        return Offenders.rows(bad, "r", Lists.map(List.of("file", "row", "detail"), ControlTable.REJECTS::column))
                .warn(table + " has bad values in", "row", "")
                .testing(table, Verdict.Kind.VALUES, "values fit their types");
    }

    Sql orphanDetail(Lookup lookup) {
        return context.text("role " + lookup.role() + " finds no member of "
                + lookup.dimension().tableName());
    }

    private Map<String, Sql> placeless(Sql detail, Sql values) {
        return entry(context.literal(null, Type.TEXT), detail, context.literal(null, Type.INTEGER), values);
    }

    private Map<String, Sql> entry(Sql file, Sql detail, Sql row, Sql values) {
        Map<String, Sql> entry = new LinkedHashMap<>();
        entry.put("file", context.dialect().workColumn(file, Type.TEXT));
        entry.put("detail", detail);
        entry.put("row", context.dialect().workColumn(row, Type.INTEGER));
        entry.put("values", context.dialect().workColumn(values, Type.TEXT));
        return entry;
    }

    private Sql object(List<String> names, List<Reference> values) {
        List<Sql> pieces = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            pieces.add(context.text((i == 0 ? "{" : ",") + Json.write(names.get(i)) + ":"));
            pieces.add(json(values.get(i)));
        }
        pieces.add(context.text(names.isEmpty() ? "{}" : "}"));
        return Sql.balanced("||", pieces);
    }

    private Sql json(Reference column) {
        // The language has no text for a double, since engines write it differently; any form serves a reader here.
        Sql text = column.type().equals(Type.DOUBLE)
                ? context.dialect().asText(context.render(column))
                : context.render(Expressions.cast(column, Type.TEXT));
        return Sql.of("coalesce({}, 'null')", context.dialect().jsonString(text));
    }
}
