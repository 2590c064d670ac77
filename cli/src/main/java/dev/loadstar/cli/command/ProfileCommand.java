package dev.loadstar.cli.command;

import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.output.ProfileJson;
import dev.loadstar.cli.output.ProfileText;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.profile.Profile;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Shows what the sources hold, and whether the model's keys and references are true.",
            "For each column: its type, NULLs, distinct values and range. For each key and lookup: the rows that break"
                    + " it, with examples. It works in a scratch warehouse, on DuckDB unless --backend names another."
        },
        footer = {"  loadstar profile examples/shop", "  loadstar profile examples/shop --json"})
final class ProfileCommand implements Action {
    @Parameters(arity = "0..1", paramLabel = "PROJECT", description = SharedOptions.PROJECT)
    String project = ".";

    @Option(names = "--json", order = 1, description = "Prints the profile as one JSON object.")
    boolean json;

    @Mixin
    SharedOptions shared = new SharedOptions();

    @Override
    public void run(Console console, Map<String, String> environment) {
        Profile profile = shared.open(project, console, environment)
                .backend(Objects.requireNonNullElse(shared.backend, "duckdb"))
                .profile();
        if (json) {
            console.results().line(Json.write(ProfileJson.of(profile)));
        } else {
            ProfileText.print(profile, console.results());
        }
    }
}
