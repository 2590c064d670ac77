package dev.loadstar.cli;

import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.output.LedgerJson;
import dev.loadstar.cli.output.LedgerText;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.ledger.Ledger;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Stages the sources, then loads, checks and publishes the star.",
            "Prints a ledger that accounts for every row. A build that fails leaves the star as it was."
        },
        footer = {
            "  loadstar build examples/shop",
            "  loadstar build examples/shop --backend duckdb --json",
            "  loadstar build examples/taxi --var trips=/data/trips.parquet"
        })
final class BuildCommand implements Action {
    @Parameters(arity = "0..1", paramLabel = "PROJECT", description = SharedOptions.PROJECT)
    String project = ".";

    @Option(names = "--json", order = 1, description = "Prints the ledger as one JSON object, on failure too.")
    boolean json;

    @Mixin
    BuildFlags flags = new BuildFlags();

    @Mixin
    SharedOptions shared = new SharedOptions();

    private final long started = System.nanoTime();

    @Override
    public void run(Console console, Map<String, String> environment) {
        Ledger ledger = shared.open(project, console, environment).build(flags.options());
        ledger.warnings().forEach(console.messages()::warned);
        if (json) {
            console.results().json(LedgerJson.done(ledger));
        } else {
            LedgerText.print(ledger, console.results());
        }
    }

    @Override
    public void failed(Console console, List<String> arguments, LoadstarException failure) {
        if (json || arguments.contains("--json")) {
            console.results().json(LedgerJson.failed(failure, Duration.ofNanos(System.nanoTime() - started)));
        }
    }
}
