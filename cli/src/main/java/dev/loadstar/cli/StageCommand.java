package dev.loadstar.cli;

import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.output.LedgerJson;
import dev.loadstar.cli.output.LedgerText;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.ledger.Ledger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Stages some of the sources, and leaves the star as it is.",
            "No other source is opened. 'loadstar build --staged' publishes what is staged."
        },
        footer = {"  loadstar stage examples/shop orders order_lines", "  loadstar stage . stock --as-of 2024-01-31"})
final class StageCommand implements Action {
    @Parameters(index = "0", paramLabel = "PROJECT", description = "The project's folder, or its loadstar.yaml.")
    String project = ".";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "SOURCE", description = "The sources to stage.")
    List<String> sources = new ArrayList<>();

    @Option(names = "--json", order = 1, description = "Prints the ledger as one JSON object, on failure too.")
    boolean json;

    @Mixin
    StagingFlags flags = new StagingFlags();

    @Mixin
    SharedOptions shared = new SharedOptions();

    private final long started = System.nanoTime();

    @Override
    public void run(Console console, Map<String, String> environment) {
        Ledger ledger = shared.open(project, console, environment).stage(sources, flags.options());
        ledger.warnings().forEach(console.messages()::warned);
        if (json) {
            console.results().json(LedgerJson.done(ledger));
        } else {
            LedgerText.printStaging(ledger, console.results());
        }
    }

    @Override
    public void failed(Console console, List<String> arguments, LoadstarException failure) {
        if (json || arguments.contains("--json")) {
            console.results().json(LedgerJson.failed(failure, Duration.ofNanos(System.nanoTime() - started)));
        }
    }
}
