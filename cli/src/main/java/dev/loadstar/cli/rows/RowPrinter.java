package dev.loadstar.cli.rows;

import dev.loadstar.cli.output.Results;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.metric.Heading;
import dev.loadstar.query.RowSink;
import java.util.List;
import java.util.Locale;

/** Prints a query's rows in one format, as they arrive. */
public interface RowPrinter extends RowSink {
    /** For standard output. The headings are empty for a query in SQL. */
    static RowPrinter of(String format, Results results, List<Heading> headings) {
        return switch (format.toLowerCase(Locale.ROOT)) {
            case "table" -> new TablePrinter(results, headings);
            case "csv" -> CsvPrinter.verbatim(results);
            case "json" -> new JsonPrinter(results);
            case "parquet", "xlsx" ->
                throw Fault.MODEL.failure("That format needs a file. Use --output FILE."
                        + format.toLowerCase(Locale.ROOT) + " in place of --format.");
            default ->
                throw Fault.MODEL.failure("Unknown --format " + Values.show(format) + ". "
                        + Names.suggest(format, List.of("table", "csv", "json")));
        };
    }

    /** Called after the last row, and not at all if the query failed, so that a part never looks like the whole. */
    default void finish() {}
}
