package dev.loadstar.cli.command;

import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.output.RunsJson;
import dev.loadstar.cli.output.RunsText;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.state.PastRuns;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Lists past runs, or shows one run's steps, ledger and error.", "It only reads."},
        footer = {"  loadstar runs examples/shop", "  loadstar runs examples/shop 1 --json"})
final class RunsCommand implements Action {
    private static final String NUMBER = "\\d{1,18}";

    @Parameters(index = "0", arity = "0..1", paramLabel = "PROJECT", description = SharedOptions.PROJECT)
    String project = ".";

    @Parameters(index = "1", arity = "0..1", paramLabel = "ID", description = "A run's number.")
    @Nullable
    String id;

    @Option(names = "--json", order = 1, description = "Prints JSON: an array of runs, or one run.")
    boolean json;

    @Option(names = "--limit", order = 2, paramLabel = "N", description = "How many runs to list. Default: 20.")
    int limit = 20;

    @Mixin
    SharedOptions shared = new SharedOptions();

    @Override
    public void run(Console console, Map<String, String> environment) {
        if (id == null && project.matches(NUMBER) && !Files.exists(Path.of(project, "loadstar.yaml"))) {
            id = project;
            project = ".";
        }
        if (id != null && !id.matches(NUMBER)) {
            throw new LoadstarException(
                    Fault.MODEL, "ID is a run's number, not " + Values.show(id) + ". `loadstar runs` lists them.");
        }
        if (limit < 1) {
            throw new LoadstarException(Fault.MODEL, "--limit takes a number from 1 up, but was given " + limit + ".");
        }
        PastRuns runs = shared.open(project, console, environment).runs();
        if (id == null) {
            list(runs.latest(limit), console);
        } else if (json) {
            console.results().json(RunsJson.of(runs.get(Long.parseLong(id))));
        } else {
            RunsText.print(runs.get(Long.parseLong(id)), console.results());
        }
    }

    private void list(PastRuns.Listing listing, Console console) {
        if (!listing.whole()) {
            console.messages().warned("The earlier runs cannot be read until this build lets go of the warehouse.");
        }
        if (json) {
            console.results()
                    .json(listing.runs().stream()
                            .map(run -> RunsJson.of(run, listing.failingIn(run)))
                            .toList());
        } else {
            RunsText.print(listing.runs(), listing::failingIn, console.results());
        }
    }
}
