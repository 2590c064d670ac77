package dev.loadstar.cli;

import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.output.LedgerJson;
import dev.loadstar.cli.output.LedgerText;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.run.BuildOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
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

    @Option(
            names = "--rebuild",
            order = 2,
            description = "Loads the star anew, with fresh keys and in the model's present shape.")
    boolean rebuild;

    @Option(names = "--refresh", order = 3, description = "Downloads the sources' URLs again.")
    boolean refresh;

    @Option(
            names = "--allow-loss",
            order = 4,
            description = "Goes on although something that the sources cannot give again is discarded.")
    boolean allowLoss;

    @Option(
            names = "--as-of",
            order = 5,
            paramLabel = "WHEN",
            description =
                    "The date or timestamp that the sources describe. It dates history and snapshots. Default: now.")
    @Nullable
    String asOf;

    @Option(
            names = "--select",
            order = 6,
            paramLabel = "TABLE",
            split = ",",
            description =
                    "Builds only this table, what it needs, and what its changes would leave wrong. May be repeated.")
    List<String> select = new ArrayList<>();

    @Option(
            names = "--forget",
            order = 7,
            paramLabel = "SOURCE:FILE",
            description = "Drops the rows of a file that an incremental source has staged. May be repeated.")
    List<String> forget = new ArrayList<>();

    @Mixin
    SharedOptions shared = new SharedOptions();

    private final long started = System.nanoTime();

    @Override
    public void run(Console console, Map<String, String> environment) {
        BuildOptions options = BuildOptions.DEFAULT
                .withRebuild(rebuild)
                .withRefresh(refresh)
                .withAllowLoss(allowLoss)
                .withSelect(select)
                .withForget(forget);
        Ledger ledger =
                shared.open(project, console, environment).build(asOf == null ? options : options.withAsOf(asOf));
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
