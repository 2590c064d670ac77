package dev.loadstar.sources.format;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.sources.location.DataFile;
import dev.loadstar.text.Counts;
import dev.loadstar.type.Values;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file in order, whatever their number of fields. DuckDB can neither count nor show the odd ones. */
final class CsvRecords implements Records {
    /** Stands for bytes that are not UTF-8, so that their row can be named. No valid text has half a surrogate pair. */
    private static final char UNDECODED = '\uD800';

    private static final int BYTE_ORDER_MARK = 0xFEFF;
    private static final int LONGEST_CELL = 16 << 20;

    private final DataFile file;
    private final IntPredicate wanted;
    private final Collector collector = new Collector();
    private final CsvReader<String[]> reader;
    private final Iterator<String[]> records;
    private long row = -1;

    CsvRecords(DataFile file, IntPredicate wanted) {
        this.file = file;
        this.wanted = wanted;
        try {
            reader = CsvReader.builder()
                    .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                    .allowUnclosedQuote(false)
                    .trimWhitespacesAroundQuotes(true)
                    .maxBufferSize(LONGEST_CELL)
                    .build(collector, text(file.path()));
        } catch (IOException e) {
            throw file.unreadable(e);
        }
        records = reader.iterator();
    }

    private static Reader text(Path path) throws IOException {
        PushbackReader text = new PushbackReader(new InputStreamReader(
                Files.newInputStream(path),
                StandardCharsets.UTF_8
                        .newDecoder()
                        .onMalformedInput(CodingErrorAction.REPLACE)
                        .replaceWith(String.valueOf(UNDECODED))));
        int first = text.read();
        if (first >= 0 && first != BYTE_ORDER_MARK) {
            text.unread(first);
        }
        return text;
    }

    /** Reads the first record, as names without the spaces around them. */
    List<String> header() {
        String[] names = next();
        if (names == null) {
            throw new LoadstarException(
                    Fault.DATA, file.name() + " is empty. A CSV file needs a header, even when it has no rows.");
        }
        if (String.join("", names).indexOf('\0') >= 0) {
            throw notUtf8(String.join(",", names));
        }
        return Stream.of(names).map(String::strip).toList();
    }

    /** The line that the last record began on, from 1. */
    long line() {
        return collector.line;
    }

    @Override
    public String @Nullable [] next() {
        row++;
        try {
            if (!records.hasNext()) {
                return null;
            }
        } catch (UncheckedIOException e) {
            throw file.unreadable(Objects.requireNonNull(e.getCause()));
        } catch (CsvParseException e) {
            throw new LoadstarException(
                    Fault.DATA,
                    place() + ": a quote is not closed, text follows a closing quote, or a cell is longer than "
                            + Counts.of(LONGEST_CELL, "character") + ". There is no telling where the row ends, so"
                            + " mend the file: quote the whole cell, and double each quote inside it.",
                    e);
        }
        String[] cells = records.next();
        for (int i = 0; i < cells.length; i++) {
            if (cells[i].indexOf(UNDECODED) >= 0 && cells[i].codePoints().anyMatch(point -> point == UNDECODED)) {
                cells[i] = cells[i].replace(UNDECODED, '\uFFFD');
                if (row == 0 || wanted.test(i)) {
                    throw notUtf8(cells[i]);
                }
            }
        }
        return cells;
    }

    private LoadstarException notUtf8(String cell) {
        return new LoadstarException(
                Fault.DATA,
                place() + ": " + Values.show(cell) + " is not UTF-8 text. The file has another encoding or another"
                        + " `format`; save it as CSV in UTF-8.");
    }

    private String place() {
        return file.name() + (row == 0 ? ", header" : ", row " + row + " (line " + collector.line + ")");
    }

    @Override
    public void close() {
        try {
            reader.close();
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    /** Gathers a record's cells. A line of nothing but spaces is blank; a line of two quotes is a row. */
    private static final class Collector extends CsvCallbackHandler<String[]> {
        private final List<String> cells = new ArrayList<>();
        private long line;
        private boolean anyQuoted;

        @Override
        protected void beginRecord(long startingLine) {
            line = startingLine;
            cells.clear();
            anyQuoted = false;
        }

        @Override
        protected void addField(char[] buffer, int offset, int length, boolean quoted) {
            cells.add(new String(buffer, offset, length));
            anyQuoted |= quoted;
        }

        @Override
        protected RecordType getRecordType() {
            boolean blank = cells.isEmpty()
                    || (cells.size() == 1 && !anyQuoted && cells.get(0).chars().allMatch(letter -> letter == ' '));
            return blank ? RecordType.EMPTY : RecordType.DATA;
        }

        @Override
        protected int getFieldCount() {
            return cells.size();
        }

        @Override
        protected String[] buildRecord() {
            return cells.toArray(new String[0]);
        }

        @Override
        protected void setComment(char[] buffer, int offset, int length) {
            throw new IllegalStateException("comments are off");
        }

        @Override
        protected void setEmpty() {
            cells.clear();
        }
    }
}
