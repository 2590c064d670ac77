package dev.loadstar.cli.command;

import dev.loadstar.cli.output.Console;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {
            "Prints the migration and the load SQL that a build would run.",
            "It changes nothing, and refuses a change of the model that a build would refuse."
        },
        footer = {"  loadstar plan examples/shop", "  loadstar plan examples/shop --backend duckdb --rebuild"})
final class PlanCommand extends ProjectAction {
    @Mixin
    BuildFlags flags = new BuildFlags();

    @Override
    public void run(Console console) {
        open(console).plan(flags.options()).text().lines().forEach(console.results()::line);
    }
}
