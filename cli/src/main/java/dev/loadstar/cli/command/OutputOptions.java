package dev.loadstar.cli.command;

import dev.loadstar.Loadstar;
import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.rows.Export;
import dev.loadstar.cli.rows.RowPrinter;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.metric.Heading;
import dev.loadstar.query.RowSink;
import dev.loadstar.tools.ProjectFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where a command's rows go, and in which format. */
final class OutputOptions {
    @Option(names = "--format", order = 20, paramLabel = "FORMAT", description = "table (default), csv or json.")
    @Nullable
    String format;

    @Option(
            names = "--output",
            order = 21,
            paramLabel = "FILE",
            description = "Writes the rows to a .csv, .json, .parquet or .xlsx file.")
    @Nullable
    Path file;

    /**
     * Runs a query, and prints or saves its rows.
     *
     * @param headings empty for a query in SQL, whose values tell its types
     */
    void deliver(Loadstar project, Console console, List<Heading> headings, Consumer<RowSink> query) {
        if (file == null) {
            RowPrinter printer =
                    RowPrinter.of(Objects.requireNonNullElse(format, "table"), console.results(), headings);
            query.accept(printer);
            printer.finish();
            return;
        }
        Export export = Export.to(file, Optional.ofNullable(format));
        Optional<String> use = ProjectFiles.useOf(project, file);
        if (use.isPresent()) {
            throw Failures.mistake("Cannot write " + file + ": it is " + use.get() + ". Choose another --output.");
        }
        long rows = export.write(headings, query, console.messages()::warned);
        console.results().success("Wrote " + Counts.of(rows, "row") + " to " + file + ".");
    }
}
