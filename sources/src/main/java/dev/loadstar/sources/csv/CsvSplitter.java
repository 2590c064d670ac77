package dev.loadstar.sources.csv;

import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import de.siegmar.fastcsv.reader.RecordType;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.spi.source.LayoutOptions;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Splits text into records with FastCSV. It skips lines of only spaces and delimiters, but not {@code ""}. */
final class CsvSplitter extends CsvCallbackHandler<String[]> implements Splitter {
    static final int LONGEST_ROW = 16 << 20;

    /** A spreadsheet's width, all of which it may write as empty cells. */
    static final int MOST_CELLS = 16_384;

    /** DOS programs end a file with it. */
    static final String CONTROL_Z = "\u001A";

    private static final char NO_BREAK_SPACE = '\u00A0';
    private static final char STAND_IN = '\u0001';

    private final List<String> cells = new ArrayList<>();
    private final Iterator<String[]> records;
    private final @Nullable Escapes escapes;
    private long escapedLines;
    private long line;
    private long begun;
    private int length;
    private boolean anyQuoted;
    private boolean anyFilled;

    CsvSplitter(Reader text, String delimiter, LayoutOptions options) {
        char quote = options.quoteMark();
        Optional<Character> comment = options.lines().commentMark();
        escapes = options.lines()
                .escapeMark()
                .map(mark -> new Escapes(text, mark, delimiter.charAt(0), quote, comment))
                .orElse(null);
        char[] separator = delimiter.toCharArray();
        swap(separator, 0, separator.length);
        records = CsvReader.builder()
                .fieldSeparator(new String(separator))
                .quoteCharacter(quote)
                .commentStrategy(comment.isPresent() ? CommentStrategy.SKIP : CommentStrategy.NONE)
                // Even if comments are off, their character must differ from the other two.
                .commentCharacter(comment.orElse('\uFFFE'))
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .trimWhitespacesAroundQuotes(true)
                .maxBufferSize(LONGEST_ROW)
                .build(this, new Swapped(escapes == null ? text : escapes))
                .iterator();
    }

    @Override
    public String @Nullable [] next() {
        try {
            String[] record = records.hasNext() ? records.next() : null;
            line = begun;
            boolean endMark = record != null && record.length == 1 && record[0].equals(CONTROL_Z);
            return endMark && !records.hasNext() ? null : record;
        } catch (CsvParseException e) {
            line = begun;
            throw e;
        }
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    protected void beginRecord(long startingLine) {
        begun = startingLine + escapedLines;
        length = 0;
        setEmpty();
    }

    @Override
    protected void addField(char[] buffer, int offset, int count, boolean quoted) {
        length += count;
        if (length > LONGEST_ROW || cells.size() == MOST_CELLS) {
            throw new CsvParseException("a row past the limits");
        }
        swap(buffer, offset, count);
        if (escapes != null) {
            escapedLines += escapes.restore(buffer, offset, count);
        }
        String cell = new String(buffer, offset, count);
        cells.add(cell);
        anyQuoted |= quoted;
        anyFilled = anyFilled || !Padding.isBlank(cell);
    }

    @Override
    protected RecordType getRecordType() {
        return anyFilled || (anyQuoted && cells.size() == 1) ? RecordType.DATA : RecordType.EMPTY;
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
    protected void setComment(char[] buffer, int offset, int count) {
        setEmpty();
    }

    @Override
    protected void setEmpty() {
        cells.clear();
        anyQuoted = false;
        anyFilled = false;
    }

    /**
     * FastCSV trims only characters up to the space around quotes. To have it trim no-break spaces too, they are
     * swapped with a control character on the way in, and back on the way out.
     */
    private static void swap(char[] buffer, int offset, int count) {
        for (int i = offset; i < offset + count; i++) {
            if (buffer[i] == NO_BREAK_SPACE || buffer[i] == STAND_IN) {
                buffer[i] = buffer[i] == STAND_IN ? NO_BREAK_SPACE : STAND_IN;
            }
        }
    }

    private static final class Swapped extends Reader {
        private final Reader text;

        Swapped(Reader text) {
            this.text = text;
        }

        @Override
        public int read(char[] buffer, int offset, int length) throws IOException {
            int count = text.read(buffer, offset, length);
            swap(buffer, offset, count);
            return count;
        }

        @Override
        public void close() throws IOException {
            text.close();
        }
    }
}
