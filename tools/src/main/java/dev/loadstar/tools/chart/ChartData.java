package dev.loadstar.tools.chart;

import dev.loadstar.answer.Answer;
import dev.loadstar.answer.Answers;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.model.Question;
import dev.loadstar.query.QueryResult;
import dev.loadstar.sql.Table;
import dev.loadstar.tools.chart.QueryHints.Zero;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An answer as {@code loadstar.showAnswer} takes it in the browser.
 *
 * <pre>{@code
 * {"chart": "bar", "truncated": false,
 *  "columns": [{"name": "revenue", "label": "Revenue", "metric": true, "number": true, "ordered": false, ...}],
 *  "rows": [["1234.50"]], "cells": [["$1,234.50"]]}
 * }</pre>
 *
 * <p>{@code rows} are exact and {@code cells} are formatted. Both hold only strings and nulls, since a JavaScript
 * number would lose digits. A chart over time also has a {@link Timeline}.
 */
public final class ChartData {
    private ChartData() {}

    /**
     * Answers a saved query, as maps and lists that a caller may add to.
     *
     * @param chart empty to have one chosen; one that cannot show the answer gives way to a table
     */
    public static Map<String, Object> fields(
            Answers answers, String savedQuery, Optional<Chart> chart, long mostRows, Duration timeout) {
        OpenWarehouse warehouse = OpenWarehouse.of(answers);
        SavedQuery query = warehouse.saved(savedQuery);
        if (query.question().isPresent()) {
            return fields(answers, query.question().get(), chart, mostRows, timeout);
        }
        Answer answer = warehouse.to(query);
        Collection<Table> tables = warehouse.state().shapes().values();
        if (query.select().isPresent()) {
            SelectHints hints = new SelectHints(warehouse.select(query).select(), tables);
            return fields(answer, hints::columns, hints, chart, mostRows, timeout);
        }
        return fields(answer, ShownColumn::guess, SqlHints.of(answer.sql(), tables), chart, mostRows, timeout);
    }

    /** The same for any question. */
    public static Map<String, Object> fields(
            Answers answers, Question question, Optional<Chart> chart, long mostRows, Duration timeout) {
        OpenWarehouse warehouse = OpenWarehouse.of(answers);
        // A chart would draw a total as one more of its parts.
        boolean hasTotals = question.totals() && !question.by().isEmpty();
        QueryHints hints = hasTotals
                ? SqlHints.NONE
                : new QuestionHints(warehouse, question, warehouse.metrics().coverage(question));
        Answer answer = answers.to(question);
        return fields(
                answer,
                result -> Lists.map(answer.headings().orElseThrow(), ShownColumn::of),
                hints,
                hasTotals ? Optional.of(Chart.TABLE) : chart,
                mostRows,
                timeout);
    }

    /** The same for rows that no query gave. */
    public static Map<String, Object> fields(
            List<ShownColumn> columns, List<List<@Nullable Object>> rows, Chart chart) {
        return fields(columns, rows, SqlHints.NONE, Optional.of(chart), false);
    }

    private static Map<String, Object> fields(
            Answer answer,
            Function<QueryResult, List<ShownColumn>> shown,
            QueryHints hints,
            Optional<Chart> chart,
            long mostRows,
            Duration timeout) {
        QueryResult result = QueryResult.empty();
        boolean truncated = answer.stream(result.filler(), mostRows, Optional.of(timeout));
        List<ShownColumn> columns = shown.apply(result);
        Map<String, Object> fields = fields(columns, result.rows(), hints, chart, truncated);
        fields.put("warnings", answer.warnings());
        return fields;
    }

    private static Map<String, Object> fields(
            List<ShownColumn> columns,
            List<List<@Nullable Object>> rows,
            QueryHints hints,
            Optional<Chart> wanted,
            boolean truncated) {
        Optional<Timeline> timeline = Timeline.of(columns, rows, hints);
        boolean ranking =
                timeline.filter(line -> hints.ranks(line, columns, rows)).isPresent();
        Chart chart = Charts.choose(wanted, columns, rows, timeline, ranking);
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("chart", chart.name().toLowerCase(Locale.ROOT));
        fields.put("truncated", truncated);
        fields.put("ranking", ranking);
        fields.put(
                "columns",
                Lists.generate(
                        columns.size(),
                        i -> columns.get(i).fields(columns.get(i).metric() ? hints.zero(i) : Zero.NEVER)));
        fields.put("rows", texts(rows, (column, value) -> Values.format(value)));
        fields.put("cells", texts(rows, (column, value) -> columns.get(column).show(value)));
        timeline.filter(line -> chart == Chart.LINE || (chart == Chart.BAR && !ranking))
                .ifPresent(line -> fields.put("timeline", line.fields(hints.whole(line, rows.size(), truncated))));
        return fields;
    }

    /** JSON that may also stand inside a script element. */
    public static String write(Object fields) {
        return Json.write(fields).replace("<", "\\u003c");
    }

    private static List<List<@Nullable String>> texts(
            List<List<@Nullable Object>> rows, BiFunction<Integer, Object, String> writer) {
        List<List<@Nullable String>> texts = new ArrayList<>();
        for (List<@Nullable Object> row : rows) {
            List<@Nullable String> cells = new ArrayList<>();
            for (Object value : row) {
                cells.add(value == null ? null : writer.apply(cells.size(), value));
            }
            texts.add(cells);
        }
        return texts;
    }
}
