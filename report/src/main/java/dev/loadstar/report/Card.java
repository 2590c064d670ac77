package dev.loadstar.report;

import dev.loadstar.answer.Answers;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.tools.catalog.Catalog;
import dev.loadstar.tools.catalog.ModelSummary.Query;
import dev.loadstar.tools.chart.ChartData;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A query on the dashboard.
 *
 * @param answer empty if it failed
 */
record Card(Query query, Map<String, Object> answer, Optional<Failure> failure) {
    private static final int MOST_ROWS = 2000;

    /** An error, and the part of it that may be passed around. */
    record Failure(String whole, String shown) {}

    static Card of(Answers answers, Query query, Page.Mode mode) {
        try {
            Map<String, Object> answer = query.question()
                    .map(question -> ChartData.fields(answers, question, query.chart(), MOST_ROWS, mode.timeout()))
                    .orElseGet(() -> ChartData.fields(answers, query.name(), query.chart(), MOST_ROWS, mode.timeout()));
            return new Card(query, answer, Optional.empty());
        } catch (LoadstarException e) {
            return new Card(
                    query,
                    Map.of(),
                    Optional.of(new Failure(e.getMessage(), new Catalog(answers).shareableMessage(e))));
        }
    }

    String name() {
        return query.name();
    }

    /** For whoever makes the page: its answer's warnings, or the whole error. */
    Stream<String> warnings() {
        return failure.map(error -> Stream.of("The query " + name() + " has no answer. " + error.whole()))
                .orElseGet(() -> ((List<?>) answer.getOrDefault("warnings", List.of()))
                        .stream().map(warning -> "The query " + name() + ": " + warning));
    }

    boolean isNumbers() {
        return "number".equals(answer.get("chart"));
    }
}
