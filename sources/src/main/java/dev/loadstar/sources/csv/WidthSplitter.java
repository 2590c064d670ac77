package dev.loadstar.sources.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.spi.source.layout.LineOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts lines at fixed positions, counted in code points. Text beyond the last width is one cell too many. */
final class WidthSplitter implements Splitter {
    private final BufferedReader text;
    private final LineOptions options;
    private long line;

    WidthSplitter(Reader text, LineOptions options) {
        this.text = new BufferedReader(text);
        this.options = options;
    }

    @Override
    public String @Nullable [] next() {
        try {
            for (String row = read(); !row.isEmpty(); row = read()) {
                String content = row.replace("\r", "").replace("\n", "");
                if (!Padding.isBlank(content)
                        && !content.equals(CsvSplitter.CONTROL_Z)
                        && !options.isComment(content)) {
                    return cut(content);
                }
            }
            return null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String read() throws IOException {
        line++;
        String row = CsvText.line(text, CsvSplitter.LONGEST_ROW);
        if (row.length() == CsvSplitter.LONGEST_ROW) {
            throw new CsvParseException("a row past the limits");
        }
        return row;
    }

    private String[] cut(String row) {
        List<String> cells = new ArrayList<>();
        int start = 0;
        for (int width : options.widths()) {
            int end = start;
            for (int taken = 0; taken < width && end < row.length(); taken++) {
                end += Character.charCount(row.codePointAt(end));
            }
            cells.add(row.substring(start, end));
            start = end;
        }
        if (!Padding.isBlank(row.substring(start))) {
            cells.add(row.substring(start));
        }
        return cells.toArray(String[]::new);
    }

    @Override
    public long line() {
        return line;
    }
}
