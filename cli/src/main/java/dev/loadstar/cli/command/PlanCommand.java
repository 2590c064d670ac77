package dev.loadstar.cli.command;

import dev.loadstar.cli.output.Console;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Prints the migration and the load SQL that a build would run.",
            "It changes nothing, and refuses a change of the model that a build would refuse."
        },
        footer = {"  loadstar plan examples/shop", "  loadstar plan examples/shop --backend duckdb --rebuild"})
final class PlanCommand implements Action {
    @Parameters(arity = "0..1", paramLabel = "PROJECT", description = SharedOptions.PROJECT)
    String project = ".";

    @Mixin
    BuildFlags flags = new BuildFlags();

    @Mixin
    SharedOptions shared = new SharedOptions();

    @Override
    public void run(Console console, Map<String, String> environment) {
        shared.open(project, console, environment)
                .plan(flags.options())
                .text()
                .lines()
                .forEach(console.results()::line);
    }
}
