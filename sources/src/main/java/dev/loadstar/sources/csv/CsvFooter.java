package dev.loadstar.sources.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.loadstar.sources.layout.TableBody;
import dev.loadstar.spi.source.LayoutOptions;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** Checks the last lines of a file for a footer or a total, so that the fast read need not test every row. */
record CsvFooter(
        TableBody<String[]> body,
        Supplier<TableBody.Lines<String[]>> file,
        CsvLayout layout,
        LayoutOptions layoutOptions) {

    /**
     * The position at which the footer begins. Empty if the careful read must decide. Fails if the last row is a total.
     *
     * @param whole whether the text holds all rows of the file
     */
    OptionalInt rowsEnd(byte[] text, int start, int end, boolean whole) {
        int footer = layoutOptions.footerRows();
        int from = lastLines(text, start, end, footer + TableBody.TAIL);
        CsvSplitter splitter = new CsvSplitter(
                new StringReader(new String(text, from, end - from, StandardCharsets.UTF_8)),
                layout.delimiter(),
                layoutOptions);
        List<String[]> records = new ArrayList<>();
        List<Long> lines = new ArrayList<>();
        try {
            for (String[] record = splitter.next(); record != null; record = splitter.next()) {
                records.add(record);
                lines.add(splitter.line());
            }
        } catch (CsvParseException e) {
            return OptionalInt.empty();
        }
        if (records.size() < footer
                || records.stream().skip(records.size() - footer).map(List::of).anyMatch(this::needsCarefulRead)) {
            return OptionalInt.empty();
        }
        Iterator<String[]> last = records.iterator();
        boolean enough = records.size() > footer || (whole && from == start);
        try (TableBody.Lines<String[]> rows =
                body.rows(enough ? () -> last.hasNext() ? last.next() : null : file.get())) {
            rows.skipAll();
        }
        return OptionalInt.of(footer == 0 ? end : lineStart(text, from, lines.get(records.size() - footer)));
    }

    /** Whether the careful read would refuse this line of the footer, which the fast read otherwise never parses. */
    private boolean needsCarefulRead(List<String> record) {
        return record.stream().anyMatch(cell -> cell.contains("\uFFFD"))
                || layout.strayQuotes(layoutOptions)
                        .filter(quotes -> quotes.swallowRows(record))
                        .isPresent();
    }

    /** Where the last {@code count} records start, found by walking back and counting quotes. */
    private int lastLines(byte[] text, int start, int end, int count) {
        boolean quoted = false;
        boolean filled = false;
        int found = 0;
        for (int at = end - 1; at >= start; at--) {
            byte letter = text[at];
            quoted ^= letter == layoutOptions.quoteMark();
            if (!quoted && (letter == '\n' || letter == '\r')) {
                if (filled && ++found == count) {
                    return at + 1;
                }
                filled = false;
            } else {
                filled |= letter > ' ' && letter != layout.delimiter().charAt(0) && letter != layoutOptions.quoteMark();
            }
        }
        return start;
    }

    private static int lineStart(byte[] text, int from, long line) {
        int at = from;
        for (long passed = 1; passed < line; at++) {
            passed += text[at] == '\n' || (text[at] == '\r' && text[at + 1] != '\n') ? 1 : 0;
        }
        return at;
    }
}
