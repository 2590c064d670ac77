package dev.loadstar.cli.output;

import dev.loadstar.cli.output.Grid.Cell;
import dev.loadstar.cli.output.Style.Ink;
import dev.loadstar.compare.Comparison;
import dev.loadstar.compare.Comparison.Build;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.ledger.Ledger;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** A comparison for a person, with a column per backend. */
public final class ComparisonText {
    private static final int CHECKSUM_SHOWN = 12;

    private ComparisonText() {}

    /** Prints it, and then fails with the first differing rows if the backends disagree. */
    public static void print(Comparison comparison, Results results) {
        List<Build> builds = comparison.builds();
        printTimes(builds, results);
        results.line("");
        printChecksums(comparison, results);
        results.line("");
        if (!comparison.queries().isEmpty()) {
            printQueries(comparison, results);
            results.line("");
        }
        requireAgreement(comparison);
        String tolerance = comparison.withinTolerance().isEmpty()
                ? ""
                : " The sums of doubles in " + String.join(", ", comparison.withinTolerance())
                        + " agree within the tolerance of 1e-9, so the checksums there differ.";
        results.success("The backends agree: every table has the same rows on " + String.join(", ", names(builds)) + "."
                + (comparison.queries().isEmpty() ? "" : " So has every saved query that they ran.") + tolerance);
    }

    static void requireAgreement(Comparison comparison) {
        List<String> differing = Stream.concat(
                        comparison.builds().get(0).checksums().keySet().stream()
                                .filter(table -> !comparison.agreesOn(table)),
                        comparison.queries().stream()
                                .filter(query -> !query.agrees())
                                .map(query -> "query " + query.name()))
                .toList();
        if (!comparison.agrees()) {
            StringBuilder message = new StringBuilder("The backends disagree on " + String.join(", ", differing) + ".");
            for (Comparison.Difference difference : comparison.differences()) {
                message.append("\n  " + difference.table() + ": " + difference.backend() + " has a row that "
                        + difference.lackingBackend() + " lacks: " + difference.row());
            }
            throw Fault.DATA.failure(message.toString());
        }
    }

    private static void printTimes(List<Build> builds, Results results) {
        Grid grid = new Grid(results, header(builds, "step"));
        builds.stream()
                .flatMap(build -> build.ledger().steps().stream())
                .map(Ledger.Timing::step)
                .distinct()
                .forEach(step -> grid.add(row(builds, build -> Cell.number(time(build, step)), Cell.text(step))));
        grid.add(row(builds, build -> Cell.number(Amounts.seconds(outsideSteps(build))), Cell.text("other")));
        grid.add(row(
                builds,
                build -> new Cell(Amounts.seconds(build.ledger().took()), true, Ink.BOLD),
                new Cell("total", false, Ink.BOLD)));
        grid.add(row(builds, build -> Cell.number(Amounts.bytes(build.bytes())), Cell.text("size on disk")));
        grid.flush();
    }

    private static Duration outsideSteps(Build build) {
        return build.ledger().steps().stream()
                .map(Ledger.Timing::took)
                .reduce(build.ledger().took(), Duration::minus);
    }

    private static String time(Build build, String step) {
        return build.ledger().steps().stream()
                .filter(timing -> timing.step().equals(step))
                .map(Ledger.Timing::took)
                .reduce(Duration::plus)
                .map(Amounts::seconds)
                .orElse("");
    }

    private static void printChecksums(Comparison comparison, Results results) {
        List<Build> builds = comparison.builds();
        Grid grid = new Grid(results, header(builds, "table", "rows"));

        Build first = builds.get(0);
        first.checksums().keySet().forEach(table -> {
            boolean same = comparison.agreesOn(table);
            List<Cell> row = row(
                    builds,
                    build -> checksum(build.checksums().getOrDefault(table, ""), same),
                    Cell.text(table),
                    Cell.number(Amounts.count(first.ledger().table(table).rows())));
            grid.add(row);
        });
        grid.flush();
    }

    private static void printQueries(Comparison comparison, Results results) {
        Grid grid = new Grid(results, header(comparison.builds(), "query", "rows"));
        for (Comparison.Query query : comparison.queries()) {
            grid.add(row(
                    comparison.builds(),
                    build -> Cell.number(Amounts.milliseconds(
                            query.times().get(build.ledger().backend()))),
                    new Cell(query.name(), false, query.agrees() ? Ink.PLAIN : Ink.RED),
                    Cell.number(Amounts.count(query.rows()))));
        }
        grid.flush();
    }

    private static Cell checksum(String checksum, boolean same) {
        return new Cell(
                checksum.substring(0, Math.min(CHECKSUM_SHOWN, checksum.length())), false, same ? Ink.PLAIN : Ink.RED);
    }

    private static List<String> header(List<Build> builds, String... labels) {
        return Stream.concat(Stream.of(labels), names(builds).stream()).toList();
    }

    private static List<String> names(List<Build> builds) {
        return Lists.map(builds, build -> build.ledger().backend());
    }

    private static List<Cell> row(List<Build> builds, Function<Build, Cell> cell, Cell... labels) {
        return Stream.concat(Stream.of(labels), builds.stream().map(cell)).toList();
    }
}
