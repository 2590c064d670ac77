package dev.loadstar.report.serve;

import dev.loadstar.answer.Answer;
import dev.loadstar.answer.Answers;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.metric.Heading;
import dev.loadstar.model.Filter;
import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import dev.loadstar.query.QueryResult;
import dev.loadstar.report.Standing;
import dev.loadstar.tools.catalog.Catalog;
import dev.loadstar.tools.catalog.ModelSummary.Metric;
import dev.loadstar.tools.catalog.ModelSummary.Query;
import dev.loadstar.tools.chart.Chart;
import dev.loadstar.tools.chart.ChartData;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** What the explorer asks of the warehouse about one address, as JSON. */
final class Explorer {
    private static final int MOST_VALUES = 200;

    private final Answers answers;
    private final Catalog catalog;
    private final Address address;
    private final Limits limits;

    Explorer(Answers answers, Address address, Limits limits) {
        this.answers = answers;
        catalog = new Catalog(answers);
        this.address = address;
        this.limits = limits;
    }

    /** What can be picked. An address that is wrong still gets its lists, with which it can be put right. */
    Object choices() {
        return Json.object(
                "metrics", Lists.map(catalog.model().metrics(), Explorer::metric),
                "saved", Lists.map(catalog.model().queries(), Explorer::saved),
                "columns", Lists.map(columns(), Explorer::column));
    }

    Object answer() {
        Optional<Query> saved = saved();
        Optional<Query> unchanged = saved.filter(query -> !address.changesTheQuery());
        Answer answer = unchanged.map(query -> answers.to(query.name())).orElseGet(() -> answers.to(question()));
        Optional<Chart> chart = address.chart()
                .or(() -> saved.filter(query -> address.one("metric").isEmpty()).flatMap(Query::chart));
        Map<String, Object> fields = unchanged
                .map(query -> ChartData.fields(answers, query.name(), chart, limits.rows(), limits.timeout()))
                .orElseGet(() -> ChartData.fields(answers, question(), chart, limits.rows(), limits.timeout()));
        fields.put("sql", answer.sql());
        fields.put("cautions", Standing.cautions(answers));
        return fields;
    }

    /** The values that a column has in the rows that pass the filters, spelled as a filter takes them. */
    Object values() {
        String column = address.one("column")
                .map(Address::requireName)
                .orElseThrow(() -> Address.mistake("The address names no `column`."));
        Question asked = question();
        Question question = new Question(
                asked.metrics().stream()
                        .map(metric -> avoidingName(column, metric))
                        .distinct()
                        .toList(),
                List.of(Word.asked(column)),
                asked.where(),
                asked.filters(),
                List.of(),
                List.of(),
                Optional.of(MOST_VALUES + 1L),
                Optional.empty(),
                false,
                List.of());
        Optional<String> search = address.one("search");
        if (search.isPresent()) {
            question = question.andFilter(column, Filter.Test.CONTAINS, search.get());
        }
        QueryResult found = QueryResult.empty();
        boolean more = answers.to(question.andFilter(column, Filter.Test.IS_NOT_NULL)).stream(
                found.filler(), MOST_VALUES, Optional.of(limits.timeout()));
        return Json.object(
                "values",
                Lists.map(found.rows(), row -> Values.format(Objects.requireNonNull(row.get(0)))),
                "more",
                more);
    }

    /** An answer cannot hold a metric and a column of one name. Another metric of the same facts lists the same values. */
    private Word avoidingName(String column, Word metric) {
        if (!metric.text().equals(column)) {
            return metric;
        }
        return catalog.model().metrics().stream()
                .map(Metric::name)
                .filter(other -> !other.equals(column) && catalog.factsOf(other).equals(catalog.factsOf(column)))
                .findFirst()
                .map(Word::asked)
                .orElse(metric);
    }

    private Optional<Query> saved() {
        return address.one("query").map(catalog::query);
    }

    private Question question() {
        return address.question(saved().map(query -> query.question()
                .orElseThrow(() -> Address.mistake("The saved query " + Values.show(query.name())
                        + " is written in SQL, so it cannot be filtered or regrouped here."))));
    }

    private List<Heading> columns() {
        try {
            return catalog.groupings(texts(question().metrics()));
        } catch (LoadstarException explainedByTheAnswer) {
            return List.of();
        }
    }

    private static Object metric(Metric metric) {
        return Json.object(
                "name", metric.name(),
                "group", metric.fact().orElse("derived"),
                "description", metric.description().orElse(null));
    }

    private static Object column(Heading column) {
        return Json.object(
                "name", column.name(), "type", column.type().kind().name().toLowerCase(Locale.ROOT));
    }

    private static Object saved(Query query) {
        Question question = query.question().orElse(Question.of());
        return Json.object(
                "name", query.name(),
                "description", query.description().orElse(null),
                "sql", query.question().isEmpty(),
                "where", texts(question.where()),
                "having", texts(question.having()),
                "shape", shape(question, query.chart()));
    }

    /** A question's parts, spelled as in an address. */
    private static Object shape(Question question, Optional<Chart> chart) {
        Optional<Question.Top> top = question.top();
        return Json.object(
                "metric",
                texts(question.metrics()),
                "by",
                texts(question.by()),
                "order",
                texts(question.order()),
                "limit",
                listed(question.limit()),
                "top",
                listed(top.map(Question.Top::n)),
                "per",
                texts(top.map(Question.Top::per).orElse(List.of())),
                "of",
                listed(top.flatMap(Question.Top::of).map(Word::text)),
                "ties",
                listed(top.filter(Question.Top::keepsTies).map(any -> "keep")),
                "totals",
                listed(Optional.of(true).filter(any -> question.totals())),
                "fill",
                texts(question.fill()),
                "chart",
                listed(chart.map(Address::spelling)));
    }

    private static List<String> listed(Optional<?> value) {
        return value.map(String::valueOf).stream().toList();
    }

    private static List<String> texts(List<Word> words) {
        return Lists.map(words, Word::text);
    }
}
