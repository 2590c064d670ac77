package dev.loadstar.tools.init.dashboard;

import static dev.loadstar.tools.init.dashboard.FactMetrics.words;

import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.tools.catalog.Trend;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/**
 * Metrics for every fact, and saved queries for the main ones.
 *
 * @param doubts why a metric that one would expect is missing or not shown
 */
public record Dashboard(List<Entry> metrics, List<Entry> queries, List<String> doubts) {
    private static final int MOST_FACTS = 3;
    private static final int MOST_RANKINGS = 5;

    private static final int MOST_BARS = 10;

    /**
     * Proposes them for a star that is built.
     *
     * @param columns finds one by the name of its source and its own
     */
    public static Dashboard of(OpenWarehouse star, BiFunction<String, String, SourceColumn> columns) {
        Dashboard dashboard = new Dashboard(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        List<FactMetrics> facts = star.model().facts().stream()
                .map(fact -> BuiltFact.of(star, fact))
                .sorted(Comparator.comparingLong(BuiltFact::rows).reversed())
                .map(fact -> new FactMetrics(fact, fact.measures(columns), dashboard.metrics, dashboard.doubts::add))
                .collect(Collectors.toCollection(ArrayList::new));
        facts.removeIf(fact -> fact.fact.rows() == 0);
        facts.sort(Comparator.comparing((FactMetrics fact) -> !fact.hasMoney())
                .thenComparing(fact -> fact.headline().size() == 1
                        && fact.fact.table().references().size() < 3));
        if (!facts.isEmpty()) {
            dashboard.show(facts.get(0), facts.subList(1, Math.min(facts.size(), MOST_FACTS)));
        }
        return dashboard;
    }

    private void show(FactMetrics main, List<FactMetrics> others) {
        headline(main, "headline");
        trend(main);
        Set<String> topics = new HashSet<>();
        Breakdown.of(main.fact).stream()
                .filter(breakdown -> topics.add(breakdown.topic()))
                .limit(MOST_RANKINGS)
                .forEach(breakdown -> ranking(main.ranked(), breakdown));
        for (FactMetrics other : others) {
            headline(other, other.fact.name() + "_headline");
            // A header's amounts take the same course as its lines'.
            boolean same = other.hasMoney() && main.fact.isRole(other.fact.name() + "_key");
            if (other.equals(others.get(0)) && !same) {
                trend(other);
            }
        }
    }

    private void trend(FactMetrics metrics) {
        Trend.of(metrics.fact.warehouse(), metrics.fact.table())
                .ifPresent(trend -> trend(metrics.fact.name(), metrics.lead(), trend));
    }

    private void headline(FactMetrics fact, String name) {
        Entry.add(queries, name)
                .with("description", "Over all " + words(fact.fact.name()) + " rows.")
                .with("metrics", fact.headline())
                .with("chart", "number");
    }

    private void trend(String fact, String metric, Trend trend) {
        String period = trend.period().word();
        Entry before = Entry.add(metrics, metric + "_" + period + "_before", fact + "_" + period + "_before")
                .with("value", metric)
                .with("offset", "1 " + period)
                .with("along", trend.role())
                .with("description", "The same, a " + period + " earlier.");
        Entry query = Entry.add(queries, metric + "_by_" + period, fact + "_by_" + period)
                .with(
                        "description",
                        trend.description()
                                + (trend.period() == Trend.Period.DAY ? "" : " The first and last may be partial."))
                .with("metrics", List.of(metric, before.name()))
                .with("by", trend.by());
        trend.where().ifPresent(condition -> query.with("where", condition));
        query.with("chart", "line");
    }

    private void ranking(String metric, Breakdown breakdown) {
        Entry query = Entry.add(queries, metric + "_by_" + breakdown.subject(), "by_" + breakdown.subject());
        if (breakdown.groups() > MOST_BARS) {
            query.with("description", "The leading " + MOST_BARS + ".");
        }
        query.with("metrics", metric).with("by", breakdown.by()).with("order", metric + " desc");
        if (breakdown.groups() > MOST_BARS) {
            query.with("limit", MOST_BARS);
        }
        query.with("chart", "bar");
    }
}
