package dev.loadstar.cli.command;

import dev.loadstar.Loadstar;
import dev.loadstar.cli.output.Console;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        customSynopsis = "loadstar sql [OPTIONS] [PROJECT] QUERY",
        description = {
            "Runs one read-only query on the warehouse.",
            "The query is in the backend's own SQL, and its result streams, however large it is."
        },
        footer = {
            "  loadstar sql examples/shop \"select * from dim_customer\"",
            "  loadstar sql examples/shop \"select * from fact_sale\" --format csv"
        })
final class SqlCommand extends Action {
    @Parameters(index = "0", arity = "0..1", paramLabel = "PROJECT", description = SharedOptions.PROJECT)
    String first = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "QUERY", description = "One query, in quotes.")
    @Nullable
    String second;

    @Mixin
    OutputOptions output = new OutputOptions();

    @Override
    public void run(Console console) {
        if (second == null && (first.isEmpty() || Files.exists(Path.of(first)))) {
            throw Failures.mistake("The query is missing. Give it last, in quotes: loadstar sql PROJECT \"select 1\"");
        }
        Loadstar project = shared.open(second == null ? "." : first, console);
        output.deliver(project, console, List.of(), sink -> project.sql(second == null ? first : second, sink));
    }
}
