package dev.loadstar.report.serve;

import dev.loadstar.answer.Answer;
import dev.loadstar.answer.Answers;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.metric.Heading;
import dev.loadstar.model.Filter;
import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import dev.loadstar.query.QueryResult;
import dev.loadstar.report.AnswerJson;
import dev.loadstar.report.Standing;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What the explorer asks of the warehouse about one address, as JSON. */
final class Explorer {
    private static final int MOST_VALUES = 200;

    private final Answers answers;
    private final Address address;
    private final Limits limits;

    Explorer(Answers answers, Address address, Limits limits) {
        this.answers = answers;
        this.address = address;
        this.limits = limits;
    }

    /** What can be picked. An address that is wrong still gets its lists, with which it can be put right. */
    Object choices() {
        return Json.object(
                "metrics",
                        OpenWarehouse.of(answers).model().metrics().stream()
                                .map(Explorer::metric)
                                .toList(),
                "saved",
                        OpenWarehouse.of(answers).model().queries().stream()
                                .map(Explorer::saved)
                                .toList(),
                "columns", columns().stream().map(Explorer::column).toList());
    }

    Object answer() {
        Optional<SavedQuery> saved = saved();
        Optional<SavedQuery> unchanged = saved.filter(query -> !address.changesTheQuery());
        Answer answer = unchanged.map(OpenWarehouse.of(answers)::to).orElseGet(() -> answers.to(question()));
        Optional<SavedQuery.Chart> chart = address.chart()
                .or(() -> saved.filter(query -> address.one("metric").isEmpty()).flatMap(SavedQuery::chart));
        Map<String, Object> fields = unchanged
                .map(query -> AnswerJson.fields(answers, query, chart, limits.rows(), limits.patience()))
                .orElseGet(() -> AnswerJson.fields(answers, question(), chart, limits.rows(), limits.patience()));
        fields.put("sql", answer.sql());
        fields.put("cautions", Standing.cautions(answers));
        return fields;
    }

    /** The values that a column has in the rows that pass the filters, spelled as a filter takes them. */
    Object values() {
        String column = address.one("column").orElseThrow(() -> Address.mistake("The address names no `column`."));
        Question asked = question();
        Question question = new Question(
                asked.metrics().stream()
                        .map(metric -> unlike(column, metric))
                        .distinct()
                        .toList(),
                List.of(Word.asked(column)),
                asked.where(),
                asked.filters(),
                List.of(),
                List.of(),
                Optional.of(MOST_VALUES + 1L),
                Optional.empty());
        Optional<String> search = address.one("search");
        if (search.isPresent()) {
            question = question.andFilter(column, Filter.Test.CONTAINS, search.get());
        }
        QueryResult found = QueryResult.empty();
        boolean more = answers.to(question.andFilter(column, Filter.Test.IS_NOT_NULL)).stream(
                found.filler(), MOST_VALUES, Optional.of(limits.patience()));
        return Json.object(
                "values",
                found.rows().stream()
                        .map(row -> Values.format(Objects.requireNonNull(row.get(0))))
                        .toList(),
                "more",
                more);
    }

    /** An answer cannot hold a metric and a column of one name, and any metric of the same facts lists the values. */
    private Word unlike(String column, Word metric) {
        if (!metric.text().equals(column)) {
            return metric;
        }
        return OpenWarehouse.of(answers).model().metrics().stream()
                .map(MetricModel::name)
                .filter(other -> !other.text().equals(column)
                        && OpenWarehouse.of(answers)
                                .metrics()
                                .factsOf(other.text())
                                .equals(OpenWarehouse.of(answers).metrics().factsOf(column)))
                .findFirst()
                .orElse(metric);
    }

    private Optional<SavedQuery> saved() {
        return address.one("query").map(OpenWarehouse.of(answers)::saved);
    }

    private Question question() {
        return address.question(saved().map(query -> query.question()
                .orElseThrow(() -> Address.mistake(
                        "The saved query " + Values.show(query.name().text())
                                + " is written in SQL, so it cannot be filtered or regrouped here."))));
    }

    private List<Heading> columns() {
        try {
            return OpenWarehouse.of(answers)
                    .metrics()
                    .groupings(texts(question().metrics()));
        } catch (LoadstarException explainedByTheAnswer) {
            return List.of();
        }
    }

    private static Object metric(MetricModel metric) {
        return Json.object(
                "name", metric.name().text(),
                "group", metric.fact().map(Word::text).orElse("derived"),
                "description", metric.description().orElse(null));
    }

    private static Object column(Heading column) {
        return Json.object(
                "name", column.name(), "type", column.type().kind().name().toLowerCase(Locale.ROOT));
    }

    /** Its shape is spelled as in an address. */
    private static Object saved(SavedQuery query) {
        Question question = query.question().orElse(Question.of());
        Optional<Question.Top> top = question.top();
        return Json.object(
                "name", query.name().text(),
                "description", query.description().orElse(null),
                "sql", query.question().isEmpty(),
                "where", texts(question.where()),
                "having", texts(question.having()),
                "shape",
                        Json.object(
                                "metric", texts(question.metrics()),
                                "by", texts(question.by()),
                                "order", texts(question.order()),
                                "limit",
                                        question.limit().map(String::valueOf).stream()
                                                .toList(),
                                "top",
                                        top.map(kept -> String.valueOf(kept.n())).stream()
                                                .toList(),
                                "per", texts(top.map(Question.Top::per).orElse(List.of())),
                                "of",
                                        texts(top.flatMap(Question.Top::of).stream()
                                                .toList()),
                                "chart",
                                        query.chart().map(Address::spelling).stream()
                                                .toList()));
    }

    private static List<String> texts(List<Word> words) {
        return words.stream().map(Word::text).toList();
    }
}
