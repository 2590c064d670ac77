package dev.loadstar.cli.command;

import dev.loadstar.Loadstar;
import dev.loadstar.cli.output.Console;
import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.model.Place;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options that every command takes, and the layout of its help. */
@Command(
        abbreviateSynopsis = true,
        sortOptions = false,
        descriptionHeading = "%n",
        parameterListHeading = "%n",
        footerHeading = "%nExamples:%n")
final class SharedOptions {
    static final String PROJECT = "The project's folder, or its loadstar.yaml. Default: the current folder.";

    @Option(
            names = "--backend",
            order = 50,
            paramLabel = "NAME",
            description = "sqlite, duckdb, postgres, mysql or trino. Default: the model's, else sqlite.")
    @Nullable
    String backend;

    @Option(
            names = "--url",
            order = 51,
            paramLabel = "JDBC_URL",
            description = "Where the warehouse is. LOADSTAR_<BACKEND>_URL does the same, and keeps a password out of"
                    + " the process list.")
    @Nullable
    String url;

    @Option(names = "--schema", order = 52, paramLabel = "NAME", description = "The warehouse's schema on a server.")
    @Nullable
    String schema;

    @Option(
            names = "--var",
            order = 53,
            paramLabel = "NAME=VALUE",
            description = "Sets one of the model's vars. May be repeated.")
    List<String> variables = new ArrayList<>();

    @Option(names = "--verbose", order = 54, description = "Adds the stack trace to an error.")
    boolean verbose;

    @Option(
            names = {"-h", "--help"},
            order = 55,
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    Loadstar open(String project, Console console) {
        Loadstar loadstar = Loadstar.project(folder(project))
                .environment(console.environment())
                .progress(console.messages());
        if (backend != null) {
            loadstar = loadstar.backend(backend);
        }
        if (url != null) {
            loadstar = loadstar.url(url);
        }
        if (schema != null) {
            loadstar = loadstar.schema(schema);
        }
        for (String variable : variables) {
            int equals = variable.indexOf('=');
            if (equals < 1) {
                throw Failures.mistake(
                        "--var takes NAME=VALUE, but was given " + Values.show(Secrets.mask(variable)) + ".");
            }
            loadstar = loadstar.variable(variable.substring(0, equals), variable.substring(equals + 1));
        }
        return loadstar;
    }

    private static Path folder(String project) {
        if (project.isEmpty()) {
            // Most likely an unset shell variable, which must not come to mean the current folder.
            throw Failures.mistake("PROJECT is empty. Give a project's folder, or leave it out.");
        }
        Path path = Path.of(project);
        if (path.endsWith(Place.FILE_NAME) && !Files.isDirectory(path)) {
            return Objects.requireNonNullElse(path.getParent(), Path.of("."));
        }
        if (Files.isRegularFile(path)) {
            throw Failures.mistake(project + " is a file, but not a " + Place.FILE_NAME
                    + ". Give the folder that holds the project's " + Place.FILE_NAME + ".");
        }
        return path;
    }
}
