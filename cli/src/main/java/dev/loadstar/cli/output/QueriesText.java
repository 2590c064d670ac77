package dev.loadstar.cli.output;

import dev.loadstar.cli.output.Grid.Cell;
import dev.loadstar.model.Word;
import dev.loadstar.tools.catalog.ModelSummary;
import dev.loadstar.tools.catalog.ModelSummary.Query;
import java.util.List;
import java.util.stream.Collectors;

/** What a model can be asked. */
public final class QueriesText {
    private QueriesText() {}

    public static void print(ModelSummary model, Results results) {
        if (model.queries().isEmpty() && model.metrics().isEmpty()) {
            results.line("""
                The model has no metrics and no queries yet. Add some to loadstar.yaml, such as:

                  metrics:
                    row_count: {fact: %s, value: count(*)}
                  queries:
                    total: {metrics: row_count}""".formatted(model.firstFact().orElse("FACT")));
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
                    .forEach(metric ->
                            grid.add(row(metric.name(), metric.description().orElse(metric.value()))));
            grid.flush();
            results.line("");
        }
        results.line("Add " + (model.queries().isEmpty() ? "" : "a query's name to this command, or ")
                + "--metrics NAMES --by COLUMNS.");
    }

    private static List<Cell> row(String name, String description) {
        return List.of(Cell.text(name), Cell.text(description.strip().replaceAll("\\s+", " ")));
    }

    private static String outline(Query query) {
        return query.question()
                .map(question ->
                        list(question.metrics()) + (question.by().isEmpty() ? "" : " by " + list(question.by())))
                .orElse(query.isSelect() ? "a select" : "in SQL");
    }

    private static String list(List<Word> words) {
        return words.stream().map(Word::text).collect(Collectors.joining(", "));
    }
}
