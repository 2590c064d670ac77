package dev.loadstar.cli.rows;

import dev.loadstar.cli.output.Results;
import dev.loadstar.internal.base.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CSV with a header. NULL is an empty field, and empty text is {@code ""}. */
final class CsvPrinter implements RowPrinter {
    /** A spreadsheet may trim a cell's spaces before it looks for a formula. */
    private static final Pattern FORMULA = Pattern.compile(" *[=+\\-@\\t\\r\\n]");

    private static final Pattern NEGATIVE = Pattern.compile("-[0-9]+(\\.[0-9]+)?(E[+-][0-9]+)?");

    private final Results results;
    private final boolean guarded;

    private CsvPrinter(Results results, boolean guarded) {
        this.results = results;
        this.guarded = guarded;
    }

    static CsvPrinter verbatim(Results results) {
        return new CsvPrinter(results, false);
    }

    /** Puts an apostrophe before each cell that a spreadsheet would run. */
    static CsvPrinter guarded(Results results) {
        return new CsvPrinter(results, true);
    }

    @Override
    public void columns(List<String> names) {
        row(new ArrayList<>(names));
    }

    @Override
    public void row(List<@Nullable Object> values) {
        StringJoiner line = new StringJoiner(",", "", "\n");
        for (Object value : values) {
            line.add(value == null ? "" : field(guard(Values.format(value))));
        }
        results.data(line.toString());
    }

    private String guard(String text) {
        return guarded
                        && FORMULA.matcher(text).lookingAt()
                        && !NEGATIVE.matcher(text).matches()
                ? "'" + text
                : text;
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
