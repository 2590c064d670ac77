package dev.loadstar.cli.command;

import dev.loadstar.Loadstar;
import dev.loadstar.cli.output.Console;
import dev.loadstar.draft.Draft;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.ledger.Ledger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Drafts a commented model from a file, a folder of files or a database.",
            "It tests types, keys and references on the data, and builds the draft in a scratch warehouse, on DuckDB"
                    + " unless --backend names another. It never overwrites a model."
        },
        footer = {"  loadstar init shop --from exports", "  loadstar init music --from jdbc:sqlite:music.db"})
final class InitCommand extends Action {
    @Parameters(
            arity = "0..1",
            paramLabel = "PROJECT",
            description = "The project's folder, which is created if need be. Default: the current folder.")
    String project = ".";

    @Option(
            names = "--from",
            order = 1,
            required = true,
            paramLabel = "PATH_OR_JDBC_URL",
            description = "Where the data is.")
    String from = "";

    @Option(
            names = "--encoding",
            order = 2,
            paramLabel = "NAME",
            description = "The encoding of the text files, such as windows-1252. Default: UTF-8.")
    @Nullable
    String encoding;

    @Override
    public void run(Console console) {
        Loadstar loadstar = shared.open(project, console).backend(Objects.requireNonNullElse(shared.backend, "duckdb"));
        Draft draft = encoding == null ? loadstar.init(from) : loadstar.init(from, encoding);
        console.results().line("Wrote " + draft.file() + ". In a trial build it gave:");
        for (Ledger.Entry table : draft.trial().tables()) {
            if (table instanceof Ledger.Loaded) {
                console.results().line("  " + table.table() + ": " + Counts.of(table.rows(), "row"));
            }
        }
        console.results().line("Read its comments, then run: loadstar build " + project);
    }
}
