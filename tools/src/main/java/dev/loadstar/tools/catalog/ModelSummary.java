package dev.loadstar.tools.catalog;

import dev.loadstar.Loadstar;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.SavedQuery;
import dev.loadstar.internal.project.Project;
import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import dev.loadstar.tools.chart.Chart;
import java.util.List;
import java.util.Optional;

/**
 * A model's names, metrics and saved queries.
 *
 * @param writtenName the name with no variable filled in, as is the description
 */
public record ModelSummary(
        String name,
        String writtenName,
        Optional<String> description,
        Optional<String> firstFact,
        List<Metric> metrics,
        List<Query> queries) {
    /**
     * One of the model's {@code metrics}.
     *
     * @param fact or the dimension whose members it counts; empty for one that is made of other metrics
     * @param value its expression, with the variables filled in
     * @param definition its expression and its other options, with no variable filled in
     */
    public record Metric(
            String name,
            Optional<String> fact,
            Optional<String> table,
            String value,
            List<Phrase> definition,
            Optional<String> description) {}

    /** Some words, and the code that follows them. */
    public record Phrase(String words, String code) {}

    /**
     * One of the model's {@code queries}.
     *
     * @param question empty for one that is written in {@code select} or in {@code sql}
     */
    public record Query(
            String name,
            Optional<Question> question,
            boolean isSelect,
            Optional<Chart> chart,
            boolean materialize,
            Optional<String> description) {
        static Query of(SavedQuery query) {
            return new Query(
                    query.name().text(),
                    query.question(),
                    query.select().isPresent(),
                    query.chart().map(chart -> Chart.valueOf(chart.name())),
                    query.materialize(),
                    query.description());
        }
    }

    /** Opens neither the sources nor the warehouse, and fails if the model has mistakes. */
    public static ModelSummary of(Loadstar loadstar) {
        return of(Project.of(loadstar).validModel());
    }

    static ModelSummary of(Model model) {
        Clauses clauses = new Clauses(model.wording());
        return new ModelSummary(
                model.name(),
                model.wording().option("name").orElse(""),
                model.wording().option("description"),
                model.facts().stream().findFirst().map(fact -> fact.name().text()),
                Lists.map(
                        model.metrics(),
                        metric -> new Metric(
                                metric.name().text(),
                                metric.rows().map(rows -> rows.table().text()),
                                metric.rows()
                                        .map(rows -> TableNames.of(
                                                rows.kind(), rows.table().text())),
                                metric.value().map(Word::text).orElse(""),
                                clauses.definition(metric),
                                metric.description())),
                Lists.map(model.queries(), Query::of));
    }
}
