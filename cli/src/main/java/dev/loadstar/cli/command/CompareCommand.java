package dev.loadstar.cli.command;

import dev.loadstar.cli.output.ComparisonText;
import dev.loadstar.cli.output.Console;
import dev.loadstar.internal.base.value.Values;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Builds on several backends and compares the results.",
            "Prints the time of each step and saved query, the size on disk and a checksum per table, and exits 1 with the first"
                    + " differing rows if the backends disagree. The warehouses are scratch ones, removed afterwards."
        },
        footer = {
            "  loadstar compare examples/shop",
            "  loadstar compare examples/shop --backends sqlite,duckdb,postgres"
        })
final class CompareCommand extends ProjectAction {
    static final String BY_DEFAULT = "sqlite,duckdb";

    @Option(
            names = "--backends",
            order = 1,
            paramLabel = "A,B",
            description = "The backends to compare. Default: sqlite,duckdb.")
    String backends = BY_DEFAULT;

    @Override
    public void run(Console console) {

        List<String> names = names(backends);
        if (shared.backend != null && !names.contains(shared.backend)) {
            console.messages()
                    .warned("--backend " + Values.show(shared.backend)
                            + " is not compared. To compare it, name it in --backends.");
        }
        ComparisonText.print(open(console).compare(names), console.results());
    }

    static List<String> names(String list) {
        return Arrays.stream(list.split(",", -1)).map(String::strip).toList();
    }
}
