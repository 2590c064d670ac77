package dev.loadstar.report;

import dev.loadstar.answer.Answers;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.project.OpenWarehouse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A saved query on the dashboard.
 *
 * @param answer empty if it failed
 */
record Card(SavedQuery query, Map<String, Object> answer, Optional<Failure> failure) {
    private static final int MOST_ROWS = 2000;
    private static final Pattern PATH = Pattern.compile("(?<![\\w)])(?:[A-Za-z]:\\\\|~?/)[\\w.][^\"'\\n]*");

    private static final Pattern EXCERPT = Pattern.compile("\\n  [0-9 ]+ \\| .*|^The model has .*\\n\\n");

    /** An error, and the part of it that may be passed around. */
    record Failure(String whole, String shown) {}

    static Card of(Answers answers, SavedQuery query, Page.Mode mode) {
        try {
            return new Card(
                    query,
                    AnswerJson.fields(answers, query, query.chart(), MOST_ROWS, mode.patience()),
                    Optional.empty());
        } catch (LoadstarException e) {
            return new Card(
                    query,
                    Map.of(),
                    Optional.of(new Failure(
                            e.getMessage(), shown(e, OpenWarehouse.of(answers).model()))));
        }
    }

    /** Without where the warehouse is, and without the lines that quote the model, the query or its rows. */
    private static String shown(LoadstarException failure, Model model) {
        String message = failure.getMessage();
        boolean ran = failure.getCause() instanceof StatementFailure;
        // A list of mistakes has those of the whole model, not only this query's.
        if (model.wording().expressionsHoldVariables()
                || (!ran && !model.mistakes().isEmpty())) {
            return "Its error could quote the value of a variable, so only `loadstar query` prints it.";
        }
        if (failure.getCause() instanceof StatementFailure engine && message.endsWith(engine.getMessage())) {
            message = engine.getMessage().lines().findFirst().orElse("");
        }
        return PATH.matcher(EXCERPT.matcher(message).replaceAll("")).replaceAll("…");
    }

    String name() {
        return query.name().text();
    }

    /** For whoever makes the page: its answer's warnings, or the whole error. */
    Stream<String> warnings() {
        return failure.map(error -> Stream.of("The query " + name() + " has no answer. " + error.whole()))
                .orElseGet(() -> ((List<?>) answer.getOrDefault("warnings", List.of()))
                        .stream().map(warning -> query.about(warning.toString())));
    }

    boolean isNumbers() {
        return "number".equals(answer.get("chart"));
    }
}
