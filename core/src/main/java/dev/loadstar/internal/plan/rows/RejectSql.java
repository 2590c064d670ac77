package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Grouping;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.plan.step.Search;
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
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds one table's entries of {@code loadstar_rejects}, which {@link RejectLog} then writes. */
public record RejectSql(SqlContext writer, String table) {
    /** Rejects each located row that meets a condition, with an entry that holds all of its values. */
    List<Step> rows(String reason, Sql detail, Pipeline pipeline, InputRows feed, Sql from, Sql condition) {
        List<Reference> columns =
                pipeline.input().columns().stream().map(Input::reference).toList();
        Map<String, Sql> entry = entry(
                writer.render(Input.FILE),
                detail,
                writer.render(Input.ROW),
                object(
                        columns.stream().map(Reference::column).toList(),
                        columns.stream().map(this::json).toList()));
        if (RejectLog.isDaily(pipeline)) {
            entry.put(Input.AS_OF.column(), writer.stored(Input.AS_OF));
        }
        return new RejectLog(writer, table, reason)
                .rows(Sql.of("select {}\nfrom {}\nwhere {}", Clauses.aliased(entry), from, condition), pipeline, feed);
    }

    /** Rejects each group that meets a condition. It comes from no one row. */
    List<Step> groups(String reason, Sql detail, Grouping grouping, Sql from, Sql condition) {
        List<String> names = new ArrayList<>();
        grouping.values()
                .forEach(value -> names.add(
                        names.contains(value.name()) ? value.name() + " " + (names.size() + 1) : value.name()));
        Sql values = object(names, grouping.columns().stream().map(this::json).toList());
        return new RejectLog(writer, table, reason)
                .groups(Sql.of(
                        "select {}\nfrom {}\nwhere {}", Clauses.aliased(placeless(detail, values)), from, condition));
    }

    /**
     * Lists the keys that a query gives as {@code _k1...}, with their counts as {@code _copies}.
     *
     * @param waits whether {@link LateMembers} is to know of them
     */
    List<Step> parked(Lookup lookup, Sql keys, boolean waits) {
        Map<String, Sql> entry = placeless(orphanDetail(lookup), parkedValues(lookup));
        entry.put("_key", writer.dialect().workColumn(parkedKey(lookup), Type.TEXT));
        entry.put("_copies", Sql.column("o", "_copies"));
        return new RejectLog(writer, table, ParkedEntry.REASON)
                .keys(Sql.of("select {}\nfrom ({}) o", Clauses.aliased(entry), keys), waits);
    }

    /** The values of the entry for such a row, o. */
    private Sql parkedValues(Lookup lookup) {
        Sql count = writer.render(Expressions.cast(new Reference("o", "_copies", Type.INTEGER), Type.TEXT));
        return Sql.balanced("||", List.of(parkedKey(lookup), count, writer.text("}")));
    }

    /** The same, as far as the number of rows. */
    public Sql parkedKey(Lookup lookup) {
        List<String> names = Clauses.numbered("k", lookup.by().size());
        List<Sql> parts = IntStream.range(0, names.size())
                .mapToObj(i -> json(new Reference(
                        "o", names.get(i), lookup.by().get(i).value().type())))
                .toList();
        return Sql.balanced(
                "||",
                List.of(
                        writer.text("{\"role\":" + Json.write(lookup.role()) + ",\"key\":"),
                        object(
                                lookup.dimension().naturalKey().stream()
                                        .map(Column::name)
                                        .toList(),
                                parts),
                        writer.text(ParkedEntry.BEFORE_COUNT.substring(1))));
    }

    /** Looks at the rows that staging set aside. */
    public Step badValues() {
        Sql bad = Sql.of(
                "from {} r where {} = {}", ControlTable.REJECTS.table(), Sql.column("r", "table"), writer.text(table));
        List<String> shown = List.of("file", "row", "detail");
        Sql columns = Sql.list(Clauses.columns("r", shown));
        Examples examples = Examples.of(
                Sql.of("select {} {} order by {} limit {}", columns, bad, columns, Sql.number(Examples.MOST)),
                shown.stream().map(ControlTable.REJECTS::column).toList());
        return new Search(
                        Sql.of("select count(*) {}", bad),
                        table + " has bad values in",
                        "row",
                        examples,
                        "",
                        Optional.empty())
                .testing(table, Verdict.Kind.VALUES, "values fit their types");
    }

    Sql orphanDetail(Lookup lookup) {
        return writer.text("role " + lookup.role() + " finds no member of "
                + lookup.dimension().table().name());
    }

    private Map<String, Sql> placeless(Sql detail, Sql values) {
        return entry(writer.literal(null, Type.TEXT), detail, writer.literal(null, Type.INTEGER), values);
    }

    private Map<String, Sql> entry(Sql file, Sql detail, Sql row, Sql values) {
        Map<String, Sql> entry = new LinkedHashMap<>();
        entry.put("file", writer.dialect().workColumn(file, Type.TEXT));
        entry.put("detail", detail);
        entry.put("row", writer.dialect().workColumn(row, Type.INTEGER));
        entry.put("values", writer.dialect().workColumn(values, Type.TEXT));
        return entry;
    }

    private Sql object(List<String> names, List<Sql> values) {
        List<Sql> pieces = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            pieces.add(writer.text((i == 0 ? "{" : ",") + Json.write(names.get(i)) + ":"));
            pieces.add(values.get(i));
        }
        pieces.add(writer.text(names.isEmpty() ? "{}" : "}"));
        return Sql.balanced("||", pieces);
    }

    private Sql json(Reference column) {
        // The language has no text for a double, since engines write it differently; any form serves a reader here.
        Sql text = column.type().equals(Type.DOUBLE)
                ? writer.dialect().asText(writer.render(column))
                : writer.render(Expressions.cast(column, Type.TEXT));
        return Sql.of("coalesce({}, 'null')", writer.dialect().jsonString(text));
    }
}
