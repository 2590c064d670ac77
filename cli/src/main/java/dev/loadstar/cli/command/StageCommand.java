package dev.loadstar.cli.command;

import dev.loadstar.Loadstar;
import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.output.LedgerText;
import dev.loadstar.ledger.Ledger;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Stages some of the sources, and leaves the star as it is.",
            "No other source is opened. 'loadstar build --staged' publishes what is staged."
        },
        footer = {"  loadstar stage examples/shop orders order_lines", "  loadstar stage . stock --as-of 2024-01-31"})
final class StageCommand extends LedgerAction {
    @Parameters(index = "0", paramLabel = "PROJECT", description = "The project's folder, or its loadstar.yaml.")
    String project = ".";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "SOURCE", description = "The sources to stage.")
    List<String> sources = new ArrayList<>();

    @Mixin
    StagingFlags flags = new StagingFlags();

    @Override
    Loadstar open(Console console) {
        return shared.open(project, console);
    }

    @Override
    Ledger work(Loadstar loadstar) {
        return loadstar.stage(sources, flags.options());
    }

    @Override
    void printText(Ledger ledger, Set<String> transforms, Console console) {
        LedgerText.printStaging(ledger, transforms, console.results());
    }
}
