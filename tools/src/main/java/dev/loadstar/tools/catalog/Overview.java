package dev.loadstar.tools.catalog;

import dev.loadstar.answer.Answers;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.model.MetricFormat;
import dev.loadstar.model.Question;
import dev.loadstar.model.Word;
import dev.loadstar.sql.Table;
import dev.loadstar.tools.catalog.ModelSummary.Query;
import dev.loadstar.tools.chart.Chart;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What the dashboard of a model without saved queries shows: headline numbers, and each fact over time.
 *
 * @param answers knows the counts of rows that the queries may use. It closes with the one that it was made from
 */
public record Overview(Answers answers, List<Query> queries) {
    private static final int MOST_NUMBERS = 8;
    private static final int MOST_TRENDS = 6;

    public static Overview of(Answers answers) {
        OpenWarehouse warehouse = OpenWarehouse.of(answers);
        Model model = warehouse.model();
        List<Table> facts = model.facts().stream()
                .flatMap(fact -> warehouse.state().existing(TableNames.of(fact)).stream())
                .toList();
        List<MetricModel> counts = Lists.map(facts, fact -> count(fact, model));
        OpenWarehouse counting = warehouse.withMetrics(counts);
        List<MetricModel> own = Lists.filter(model.metrics(), metric -> standsAlone(warehouse, metric));

        List<Query> queries = new ArrayList<>();
        String[] headline = (own.isEmpty() ? counts : own)
                .stream()
                        .limit(MOST_NUMBERS)
                        .map(metric -> metric.name().text())
                        .toArray(String[]::new);
        if (headline.length > 0) {
            queries.add(query("overview", Question.of(headline), Chart.NUMBER, "Over all rows."));
        }
        facts.stream()
                .flatMap(fact ->
                        Trend.of(warehouse, fact)
                                .map(trend -> overTime(firstOf(fact, Lists.concat(own, counts)), trend))
                                .stream())
                .limit(MOST_TRENDS)
                .forEach(queries::add);
        return new Overview(counting, queries);
    }

    private static MetricModel count(Table fact, Model model) {
        String name = TableNames.inModel(fact) + "_rows";
        List<String> taken = Lists.map(model.metrics(), metric -> metric.name().text());
        while (taken.contains(name)) {
            name += "_";
        }
        return new MetricModel(
                Word.asked(name),
                Optional.of(Word.asked("count(*)")),
                Optional.of(MetricModel.Rows.all(Table.Kind.FACT, Word.asked(TableNames.inModel(fact)))),
                MetricModel.Time.NONE,
                MetricFormat.parse("integer"),
                Optional.empty());
    }

    /** Whether a metric is a number without a period or a group, which a growth or a share is not. */
    private static boolean standsAlone(OpenWarehouse warehouse, MetricModel metric) {
        String value = metric.value().map(Word::text).orElse("");
        List<String> words = List.of(value.split("[^\\w.]+", -1));
        boolean relative = warehouse.model().metrics().stream()
                .filter(other ->
                        other.equals(metric) || words.contains(other.name().text()))
                .anyMatch(other -> !other.time().equals(MetricModel.Time.NONE));
        if (relative || value.contains("total(")) {
            return false;
        }
        try {
            warehouse.to(Question.of(metric.name().text()));
            return true;
        } catch (LoadstarException notBuiltYet) {
            return false;
        }
    }

    private static String firstOf(Table fact, List<MetricModel> metrics) {
        return metrics.stream()
                .filter(metric -> metric.rows()
                        .filter(rows ->
                                TableNames.of(rows.kind(), rows.table().text()).equals(fact.name()))
                        .isPresent())
                .findFirst()
                .orElseThrow()
                .name()
                .text();
    }

    private static Query overTime(String metric, Trend trend) {
        Question question = Question.of(metric).withBy(trend.by());
        return query(
                metric + "_by_" + trend.period().word(),
                trend.where().map(question::andWhere).orElse(question),
                Chart.LINE,
                trend.description());
    }

    private static Query query(String name, Question question, Chart chart, String description) {
        return new Query(name, Optional.of(question), false, Optional.of(chart), false, Optional.of(description));
    }
}
