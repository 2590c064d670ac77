package dev.loadstar.cli.command;

import dev.loadstar.Loadstar;
import dev.loadstar.cli.bench.TaxiProject;
import dev.loadstar.cli.output.BenchReport;
import dev.loadstar.cli.output.Console;
import dev.loadstar.compare.Comparison;
import dev.loadstar.ledger.Progress;
import dev.loadstar.tools.ProjectFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Times the backends on synthetic taxi trips.",
            "Prints load time, rows per second, size and query times, and exits 1 if the backends disagree. The data and"
                    + " the warehouses are temporary."
        },
        footer = {"  loadstar bench", "  loadstar bench --backends duckdb --format parquet --runs 3 --json"})
final class BenchCommand extends Action {
    private static final long MOST_ROWS = 1_000_000_000;
    private static final long TRIAL_ROWS = 100;

    @Option(
            names = "--backends",
            order = 1,
            paramLabel = "A,B",
            description = "The backends to time. Default: sqlite,duckdb.")
    @Nullable
    String backends;

    @Option(names = "--rows", order = 2, paramLabel = "N", description = "How many trips. Default: 3000000.")
    long rows = 3_000_000;

    @Option(
            names = "--format",
            order = 3,
            paramLabel = "FORMAT",
            description = "The trips' file: csv (the default) or parquet.")
    String format = "csv";

    @Option(
            names = "--runs",
            order = 4,
            paramLabel = "N",
            description = "Repeats it, and shows the best times. Default: 1.")
    int runs = 1;

    @Option(names = "--json", order = 5, description = "Prints the figures as one JSON object.")
    boolean json;

    @Option(
            names = "--generate",
            order = 6,
            paramLabel = "FOLDER",
            description = "Only writes the model and the data, into a new folder.")
    @Nullable
    String generate;

    @Override
    public void run(Console console) {
        require(rows >= 1 && rows <= MOST_ROWS, "--rows takes a number from 1 to " + MOST_ROWS + ".");
        require(runs >= 1, "--runs takes a number from 1 up.");
        require(format.equals("csv") || format.equals("parquet"), "--format takes csv or parquet.");
        if (generate != null) {
            require(!generate.isEmpty() && !json, "--generate takes a folder, and does not go with --json.");
            new TaxiProject(rows, format).write(Path.of(generate), console.messages());
            console.results().success("Wrote a model and its synthetic data to " + generate + ".");
            return;
        }
        // A tiny trial finds a wrong name or URL at once, and spares the first backend the loading of shared classes.
        measure(TRIAL_ROWS, 1, Progress.SILENT, console);
        BenchReport report = new BenchReport(rows, format, measure(rows, runs, console.messages(), console));
        if (json) {
            report.printJson(console.results());
        } else {
            report.print(console.results());
        }
    }

    private List<Comparison> measure(long size, int times, Progress progress, Console console) {
        List<String> names = CompareCommand.names(
                backends != null ? backends : Objects.requireNonNullElse(shared.backend, CompareCommand.BY_DEFAULT));
        return ProjectFiles.inTemporaryFolder(folder -> {
            new TaxiProject(size, format).write(folder, progress);
            Loadstar project = shared.open(folder.toString(), console).progress(progress);
            return Stream.generate(() -> project.compare(names)).limit(times).toList();
        });
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw Failures.mistake(message);
        }
    }
}
