package dev.loadstar.cli.output;

import dev.loadstar.cli.output.Grid.Cell;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.model.Word;
import java.util.List;
import java.util.stream.Collectors;

/** What a model can be asked. */
public final class QueriesText {
    private QueriesText() {}

    public static void print(Model model, Results results) {
        if (model.queries().isEmpty() && model.metrics().isEmpty()) {
            results.line("""
                The model has no metrics and no queries yet. Add some to loadstar.yaml, such as:

                  metrics:
                    row_count: {fact: %s, value: count(*)}
                  queries:
                    total: {metrics: row_count}""".formatted(model.facts().stream()
                    .map(fact -> fact.name().text())
                    .findFirst()
                    .orElse("FACT")));
            return;
        }
        if (!model.queries().isEmpty()) {
            Grid grid = new Grid(results, List.of("query", "description"));
            model.queries()
                    .forEach(query ->
                            grid.add(row(query.name(), query.description().orElseGet(() -> outline(query)))));
            grid.flush();
            results.line("");
        }
        if (!model.metrics().isEmpty()) {
            Grid grid = new Grid(results, List.of("metric", "description"));
            model.metrics()
                    .forEach(metric -> grid.add(row(
                            metric.name(),
                            metric.description()
                                    .or(() -> metric.value().map(Word::text))
                                    .orElse(""))));
            grid.flush();
            results.line("");
        }
        results.line("Add a query's name to this command, or --metrics NAMES --by COLUMNS.");
    }

    private static List<Cell> row(Word name, String description) {
        return List.of(Cell.text(name.text()), Cell.text(description.strip().replaceAll("\\s+", " ")));
    }

    private static String outline(SavedQuery query) {
        return query.question()
                .map(question ->
                        list(question.metrics()) + (question.by().isEmpty() ? "" : " by " + list(question.by())))
                .orElse("in SQL");
    }

    private static String list(List<Word> words) {
        return words.stream().map(Word::text).collect(Collectors.joining(", "));
    }
}
