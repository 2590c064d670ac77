package dev.loadstar.cli.command;

import dev.loadstar.Loadstar;
import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.output.LedgerText;
import dev.loadstar.ledger.Ledger;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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
final class BuildCommand extends LedgerAction {
    @Parameters(arity = "0..1", paramLabel = "PROJECT", description = SharedOptions.PROJECT)
    String project = ".";

    @Mixin
    BuildFlags flags = new BuildFlags();

    @Override
    Loadstar open(Console console) {
        return shared.open(project, console);
    }

    @Override
    Ledger work(Loadstar loadstar) {
        return loadstar.build(flags.options());
    }

    @Override
    void printText(Ledger ledger, Set<String> transforms, Console console) {
        LedgerText.print(ledger, transforms, console.results());
    }
}
