package dev.loadstar.cli.output;

import dev.loadstar.cli.output.Grid.Cell;
import dev.loadstar.cli.output.Style.Ink;
import dev.loadstar.failure.Secrets;
import dev.loadstar.state.PastRuns;
import dev.loadstar.state.RunHistory.Run;
import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;

/** The run history for a person. */
public final class RunsText {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private RunsText() {}

    public static void print(List<Run> runs, Results results) {
        Grid grid = new Grid(results, List.of("run", "status", "started (UTC)", "duration", "read", "rows"));
        for (Run run : runs) {
            Ink ink = run.succeeded() || run.status().equals("staged")
                    ? Ink.GREEN
                    : run.status().equals("failed") ? Ink.RED : Ink.YELLOW;
            grid.add(List.of(
                    Cell.number(Long.toString(run.number())),
                    new Cell(run.status(), false, ink),
                    Cell.text(TIME.format(run.started())),
                    Cell.number(run.seconds()
                            .map(seconds -> Amounts.seconds(Duration.ofMillis(Math.round(seconds * 1000))))
                            .orElse("")),
                    Cell.number(run.seconds().isPresent() ? Amounts.count(run.read()) : ""),
                    Cell.number(run.starRows().map(Amounts::count).orElse(""))));
        }
        grid.flush();
    }

    public static void print(PastRuns.Detail detail, Results results) {
        print(List.of(detail.run()), results);
        if (!detail.steps().isEmpty()) {
            results.line("");
            Grid steps = new Grid(results, List.of("step", "duration"));
            detail.steps()
                    .forEach(step ->
                            steps.add(List.of(Cell.text(step.step()), Cell.number(Amounts.seconds(step.took())))));
            steps.flush();
        }
        if (!detail.tables().isEmpty()) {
            results.line("");
            LedgerText.printTables(detail.tables(), results);
        }
        detail.error().ifPresent(error -> results.line("\n" + Printable.lines(Secrets.mask(error))));
    }
}
