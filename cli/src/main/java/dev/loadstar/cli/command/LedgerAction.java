package dev.loadstar.cli.command;

import dev.loadstar.Loadstar;
import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.output.LedgerJson;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.tools.Transforms;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Option;

/** A command whose result is a ledger. Under {@code --json} it prints exactly one object, however it ends. */
abstract class LedgerAction extends Action {
    @Option(names = "--json", order = 1, description = "Prints the ledger as one JSON object, on failure too.")
    boolean json;

    private final long started = System.nanoTime();

    abstract Loadstar open(Console console);

    abstract Ledger work(Loadstar loadstar);

    abstract void printText(Ledger ledger, Set<String> transforms, Console console);

    @Override
    public final void run(Console console) {
        Loadstar loadstar = open(console);
        // Read first, since the model may be edited while the work runs.
        Set<String> transforms = json ? Set.of() : Transforms.tablesOf(loadstar);
        Ledger ledger = work(loadstar);
        ledger.warnings().forEach(console.messages()::warned);
        if (json) {
            console.results().json(LedgerJson.done(ledger));
        } else {
            printText(ledger, transforms, console);
        }
    }

    @Override
    public final void failed(Console console, List<String> arguments, LoadstarException failure) {
        if (json || arguments.contains("--json")) {
            console.results().json(LedgerJson.failed(failure, Duration.ofNanos(System.nanoTime() - started)));
        }
    }
}
