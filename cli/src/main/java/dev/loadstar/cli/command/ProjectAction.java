package dev.loadstar.cli.command;

import dev.loadstar.Loadstar;
import dev.loadstar.cli.output.Console;
import picocli.CommandLine.Parameters;

/** A command whose first argument is the project, and may be left out. */
abstract class ProjectAction extends Action {
    @Parameters(index = "0", arity = "0..1", paramLabel = "PROJECT", description = SharedOptions.PROJECT)
    String project = ".";

    Loadstar open(Console console) {
        return shared.open(project, console);
    }
}
