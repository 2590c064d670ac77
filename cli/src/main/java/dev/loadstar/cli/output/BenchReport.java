package dev.loadstar.cli.output;

import dev.loadstar.cli.output.Grid.Cell;
import dev.loadstar.compare.Comparison;
import dev.loadstar.compare.Comparison.Build;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Json;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The best of a benchmark's runs, for a person or as JSON. */
public record BenchReport(long rows, String format, List<Comparison> runs) {
    private record Figures(String backend, Duration load, long bytes, Map<String, Duration> queries) {}

    public void print(Results results) {
        List<Figures> all = figures();
        results.line("Synthetic taxi data: " + Counts.of(rows, "trip") + " as " + format + ", of which the rules keep "
                + Amounts.count(facts()) + ". The best of " + Counts.of(runs.size(), "run") + ".");
        results.line("");
        Grid grid = new Grid(
                results,
                Stream.concat(Stream.of("measure"), all.stream().map(Figures::backend))
                        .toList());
        grid.add(row("load time", all, one -> Amounts.seconds(one.load())));
        grid.add(row("rows per second", all, one -> Amounts.count(rate(one))));
        grid.add(row("size on disk", all, one -> Amounts.bytes(one.bytes())));
        for (Comparison.Query query : runs.get(0).queries()) {
            grid.add(row(
                    "query " + query.name(),
                    all,
                    one -> Amounts.milliseconds(one.queries().get(query.name()))));
        }
        grid.flush();
        results.line("");
        runs.forEach(ComparisonText::requireAgreement);
        results.success(
                all.size() == 1
                        ? "With one backend, there are no checksums to compare."
                        : "The checksums of every table agree, and so do the answers.");
    }

    public void printJson(Results results) {
        Map<String, Object> backends = new LinkedHashMap<>();
        for (Figures one : figures()) {
            Map<String, Double> queries = new LinkedHashMap<>();
            one.queries().forEach((name, took) -> queries.put(name, seconds(took)));
            backends.put(
                    one.backend(),
                    Json.object(
                            "load_seconds", seconds(one.load()),
                            "rows_per_second", rate(one),
                            "bytes", one.bytes(),
                            "query_seconds", queries));
        }
        results.json(Json.object(
                "synthetic",
                true,
                "rows",
                rows,
                "facts",
                facts(),
                "format",
                format,
                "runs",
                runs.size(),
                "agree",
                runs.stream().allMatch(Comparison::agrees),
                "backends",
                backends));
        runs.forEach(ComparisonText::requireAgreement);
    }

    private List<Figures> figures() {
        return Lists.map(runs.get(0).builds(), build -> best(build.ledger().backend()));
    }

    private Figures best(String backend) {
        Build fastest = runs.stream()
                .flatMap(run -> run.builds().stream())
                .filter(build -> build.ledger().backend().equals(backend))
                .min(Comparator.comparing(build -> build.ledger().took()))
                .orElseThrow();
        Map<String, Duration> queries = new LinkedHashMap<>();
        runs.stream()
                .flatMap(run -> run.queries().stream())
                .filter(query -> query.times().containsKey(backend))
                .forEach(query -> queries.merge(
                        query.name(),
                        query.times().getOrDefault(backend, Duration.ZERO),
                        (one, other) -> one.compareTo(other) < 0 ? one : other));
        return new Figures(backend, fastest.ledger().took(), fastest.bytes(), queries);
    }

    private long facts() {
        return runs.get(0).builds().get(0).ledger().table("fact_trip").rows();
    }

    private long rate(Figures figures) {
        return Math.round((double) rows / seconds(figures.load()));
    }

    private static double seconds(Duration time) {
        return (double) time.toNanos() / 1e9;
    }

    private static List<Cell> row(String label, List<Figures> all, Function<Figures, String> value) {
        return Stream.concat(
                        Stream.of(Cell.text(label)), all.stream().map(value).map(Cell::number))
                .toList();
    }
}
