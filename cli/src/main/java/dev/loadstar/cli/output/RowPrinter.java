package dev.loadstar.cli.output;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.query.RowSink;
import dev.loadstar.text.Names;
import dev.loadstar.type.Values;
import java.util.List;
import java.util.Locale;

/** Prints a query's rows in one format, as they arrive. */
public interface RowPrinter extends RowSink {
    static RowPrinter of(String format, Results results) {
        return switch (format.toLowerCase(Locale.ROOT)) {
            case "table" -> new TablePrinter(results);
            case "csv" -> new CsvPrinter(results);
            case "json" -> new JsonPrinter(results);
            default ->
                throw new LoadstarException(
                        Fault.MODEL,
                        "Unknown --format " + Values.show(format) + ". "
                                + Names.suggest(format, List.of("table", "csv", "json")));
        };
    }

    /** Called after the last row, and not at all if the query failed, so that a part never looks like the whole. */
    default void finish() {}
}
