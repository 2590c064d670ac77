package dev.loadstar.cli.output;

import dev.loadstar.cli.output.Grid.Cell;
import dev.loadstar.cli.output.Style.Ink;
import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.state.PastRuns;
import dev.loadstar.state.RunHistory.Run;
import java.time.Duration;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;

/** The run history for a person. */
public final class RunsText {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private RunsText() {}

    public static void print(List<Run> runs, Function<Run, List<String>> failing, Results results) {
        boolean warned = runs.stream().anyMatch(run -> !failing.apply(run).isEmpty());
        List<String> headings = new ArrayList<>(List.of("run", "status", "started (UTC)", "duration", "read", "rows"));
        if (warned) {
            headings.add("failing checks");
        }
        Grid grid = new Grid(results, headings);
        for (Run run : runs) {
            Ink ink = run.succeeded() || run.status().equals("staged")
                    ? Ink.GREEN
                    : run.status().equals("failed") ? Ink.RED : Ink.YELLOW;
            List<Cell> cells = new ArrayList<>(List.of(
                    Cell.number(Long.toString(run.number())),
                    new Cell(run.status(), false, ink),
                    Cell.text(TIME.format(run.started())),
                    Cell.number(run.seconds()
                            .map(seconds -> Amounts.seconds(Duration.ofMillis(Math.round(seconds * 1000))))
                            .orElse("")),
                    Cell.number(run.seconds().isPresent() ? Amounts.count(run.read()) : ""),
                    Cell.number(run.starRows().map(Amounts::count).orElse(""))));
            if (warned) {
                cells.add(new Cell(String.join(", ", failing.apply(run)), false, Ink.YELLOW));
            }
            grid.add(cells);
        }
        grid.flush();
    }

    public static void print(PastRuns.Detail detail, Set<String> transforms, Results results) {
        print(List.of(detail.run()), run -> detail.failing(), results);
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
            LedgerText.printTables(detail.tables(), transforms, results);
        }
        detail.error().ifPresent(error -> results.line("\n" + Printable.lines(Secrets.mask(error))));
    }
}
