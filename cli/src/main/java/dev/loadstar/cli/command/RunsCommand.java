package dev.loadstar.cli.command;

import dev.loadstar.Loadstar;
import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.output.RunsJson;
import dev.loadstar.cli.output.RunsText;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.model.Place;
import dev.loadstar.state.PastRuns;
import dev.loadstar.tools.Transforms;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {"Lists past runs, or shows one run's steps, ledger and error.", "It only reads."},
        footer = {"  loadstar runs examples/shop", "  loadstar runs examples/shop 1 --json"})
final class RunsCommand extends ProjectAction {
    private static final String NUMBER = "\\d{1,18}";

    @Parameters(index = "1", arity = "0..1", paramLabel = "ID", description = "A run's number.")
    @Nullable
    String id;

    @Option(names = "--json", order = 1, description = "Prints JSON: an array of runs, or one run.")
    boolean json;

    @Option(names = "--limit", order = 2, paramLabel = "N", description = "How many runs to list. Default: 20.")
    int limit = 20;

    @Override
    public void run(Console console) {
        if (id == null && project.matches(NUMBER) && !Files.exists(Path.of(project, Place.FILE_NAME))) {
            id = project;
            project = ".";
        }
        if (id != null && !id.matches(NUMBER)) {
            throw Failures.mistake("ID is a run's number, not " + Values.show(id) + ". `loadstar runs` lists them.");
        }
        if (limit < 1) {
            throw Failures.mistake("--limit takes a number from 1 up, but was given " + limit + ".");
        }
        Loadstar loadstar = open(console);
        PastRuns runs = loadstar.runs();
        if (id == null) {
            list(runs.latest(limit), console);
        } else if (json) {
            console.results().json(RunsJson.of(runs.get(Long.parseLong(id))));
        } else {
            RunsText.print(runs.get(Long.parseLong(id)), Transforms.tablesOf(loadstar), console.results());
        }
    }

    private void list(PastRuns.Listing listing, Console console) {
        if (!listing.whole()) {
            console.messages().warned("The earlier runs cannot be read until this build lets go of the warehouse.");
        }
        if (json) {
            console.results().json(Lists.map(listing.runs(), run -> RunsJson.of(run, listing.failingIn(run))));
        } else {
            RunsText.print(listing.runs(), listing::failingIn, console.results());
        }
    }
}
