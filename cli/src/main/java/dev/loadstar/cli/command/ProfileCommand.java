package dev.loadstar.cli.command;

import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.output.ProfileJson;
import dev.loadstar.cli.output.ProfileText;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.profile.Profile;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Shows what the sources hold, and whether the model's keys and references are true.",
            "For each column: its type, NULLs, distinct values and range. For each key and lookup: the rows that break"
                    + " it, with examples. It works in a scratch warehouse, on DuckDB unless --backend names another."
        },
        footer = {"  loadstar profile examples/shop", "  loadstar profile examples/shop --json"})
final class ProfileCommand extends ProjectAction {
    @Option(names = "--json", order = 1, description = "Prints the profile as one JSON object.")
    boolean json;

    @Override
    public void run(Console console) {
        Profile profile = open(console)
                .backend(Objects.requireNonNullElse(shared.backend, "duckdb"))
                .profile();
        if (json) {
            console.results().line(Json.write(ProfileJson.of(profile)));
        } else {
            ProfileText.print(profile, console.results());
        }
    }
}
