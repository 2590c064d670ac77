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

/** Judges the end of delimited text from its last bytes, so that a reader of bytes spends nothing on the other rows. */
record CsvFooter(
        TableBody<String[]> body,
        Supplier<TableBody.Lines<String[]>> file,
        CsvLayout layout,
        LayoutOptions layoutOptions) {

    /**
     * Where the rows end and the footer begins, if these last lines of UTF-8 show it. Fails if they end in a total.
     *
     * @param whole whether no row is above them
     */
    public OptionalInt rowsEnd(byte[] text, int start, int end, boolean whole) {
        int footer = layoutOptions.footerRows();
        int from = lastLines(text, start, end, footer + TableBody.TAIL);
        CsvSplitter splitter = new CsvSplitter(
                new StringReader(new String(text, from, end - from, StandardCharsets.UTF_8)),
                layout.delimiter(),
                layoutOptions.quoteMark());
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

    /** Whether the careful pace would refuse a line of the footer, which no other reader of bytes looks at. */
    private boolean needsCarefulRead(List<String> record) {
        return record.stream().anyMatch(cell -> cell.contains("\uFFFD"))
                || layout.strayQuotes(layoutOptions)
                        .filter(quotes -> quotes.swallowRows(record))
                        .isPresent();
    }

    /** The start of the last so many records, by the quotes after it. */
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
