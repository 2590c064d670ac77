package dev.loadstar.cli.output;

import dev.loadstar.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** CSV with a header. NULL is an empty field, and empty text is {@code ""}. */
final class CsvPrinter implements RowPrinter {
    private final Results results;

    CsvPrinter(Results results) {
        this.results = results;
    }

    @Override
    public void columns(List<String> names) {
        row(new ArrayList<>(names));
    }

    @Override
    public void row(List<@Nullable Object> values) {
        StringJoiner line = new StringJoiner(",", "", "\n");
        for (Object value : values) {
            line.add(value == null ? "" : field(Values.format(value)));
        }
        results.data(line.toString());
    }

    private static String field(String text) {
        boolean quoted = text.isEmpty()
                || text.indexOf(',') >= 0
                || text.indexOf('"') >= 0
                || text.indexOf('\n') >= 0
                || text.indexOf('\r') >= 0;
        return quoted ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
