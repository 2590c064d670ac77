package dev.loadstar.sources.csv;

import dev.loadstar.sources.layout.StrayQuotes;
import dev.loadstar.sources.table.FastPathDeclined;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.ValueBatch;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One thread's share of delimited text: each block that it takes becomes a batch, with the rows' numbers last. */
final class BlockReader implements Batches, Batch {
    private static final byte DOS_END_MARK = 0x1A;
    private static final byte NULL = 0;
    private static final byte IN_NUMBERS = 1;
    private static final byte IN_OBJECTS = 2;

    private final BlockSplitter blocks;
    private final BlockSplitter.Block block = new BlockSplitter.Block();
    private final ByteParser parser;
    private final byte delimiter;
    private final int quote;
    private final int width;
    private final RepeatedHeader header;
    private final @Nullable StrayQuotes strays;

    /** For each cell of a row: its column, if it is staged. */
    private final @Nullable FastColumn[] columns;

    private final boolean[] nameless;
    private final int[] scales;

    /** Row after row: which of the two arrays holds each value, and those arrays. */
    private byte[] storage = new byte[0];

    private long[] numbers = new long[0];
    private @Nullable Object[] objects = new Object[0];
    private int size;
    private long before;
    private boolean filled;
    private boolean spansLines;

    BlockReader(FastCsvRows rows, BlockSplitter blocks) {
        this.blocks = blocks;
        parser = new ByteParser(rows.decimalMark(), rows.zone());
        delimiter = rows.text().delimiter();
        quote = rows.text().quote();
        header = RepeatedHeader.of(rows.text(), rows.columns()).orElseThrow();
        strays = rows.text().strays().orElse(null);
        width = rows.width();
        List<Integer> fields = rows.text().fields();
        columns = new FastColumn[fields.size()];
        nameless = new boolean[fields.size()];
        for (int i = 0; i < columns.length; i++) {
            columns[i] = rows.columns().get(fields.get(i));
            nameless[i] = fields.get(i) == Delimited.NO_FIELD;
        }
        scales = new int[width];
        rows.columns()
                .values()
                .forEach(column -> scales[column.index()] = column.type().scale());
    }

    @Override
    public @Nullable Batch next() {
        do {
            if (!blocks.next(block)) {
                return null;
            }
            try {
                size = 0;
                for (int at = block.start; at < block.end; ) {
                    at = row(block.bytes, at);
                }
                before = block.rowsBefore.join();
                block.rowsThrough.complete(before + size);
            } catch (RuntimeException | Error e) {
                // The readers of later blocks wait for this one's count.
                block.rowsThrough.completeExceptionally(e);
                if (e instanceof CompletionException) {
                    throw new FastPathDeclined();
                }
                throw e;
            }
        } while (size == 0);
        return this;
    }

    /** Reads one line, and gives the start of the next. A line of blank cells is skipped, whatever its width. */
    private int row(byte[] text, int start) {
        int base = size * width;
        if (base + width > storage.length) {
            storage = Arrays.copyOf(storage, 2 * (base + width));
            numbers = Arrays.copyOf(numbers, storage.length);
            objects = Arrays.copyOf(objects, storage.length);
        }
        filled = false;
        int cells = 0;
        int at = start;
        while (true) {
            FastColumn column = cells < columns.length ? columns[cells] : null;
            int end = column != null && column.readsBytes()
                    ? parseFromBytes(text, at, column, base)
                    : ByteParser.NOT_PARSED;
            at = end == ByteParser.NOT_PARSED ? parseFromString(text, at, cells, base) : end;
            cells++;
            if (text[at] != delimiter) {
                break;
            }
            at++;
        }
        if (cells > CsvSplitter.MOST_CELLS) {
            throw new FastPathDeclined();
        }
        if (filled || (cells == 1 && text[start] == quote)) {
            if (cells != columns.length
                    || header.mayBeHeader(objects, base)
                    || (spansLines && swallowsRows(text, start))) {
                throw new FastPathDeclined();
            }
            size++;
        }
        return text[at] == '\r' && at + 1 < block.end && text[at + 1] == '\n' ? at + 2 : at + 1;
    }

    private boolean swallowsRows(byte[] text, int start) {
        List<String> cells = new ArrayList<>();
        for (int at = start; strays != null && cells.size() < columns.length; at++) {
            boolean quoted = text[at] == quote;
            int first = quoted ? at + 1 : at;
            int end = quoted ? closingQuote(text, first) : bareEnd(text, first);
            cells.add(new String(text, first, end - first, StandardCharsets.UTF_8));
            at = quoted ? end + 1 : end;
        }
        spansLines = false;
        return strays != null && strays.swallowRows(cells);
    }

    private int parseFromBytes(byte[] text, int start, FastColumn column, int base) {
        int slot = base + column.index();
        if (endsCell(text[start])) {
            storage[slot] = NULL;
            storeOffset(column, base, false);
            return start;
        }
        boolean quoted = text[start] == quote;
        int first = quoted ? start + 1 : start;
        Type type = column.type();
        int end = switch (type.kind()) {
            case INTEGER -> parser.integer(text, first, column);
            case DOUBLE -> parser.real(text, first, column);
            case DECIMAL -> parser.decimal(text, first, column);
            case TIMESTAMP -> parser.timestamp(text, first);
            case DATE -> parser.date(text, first);
            case TIME -> parser.time(text, first);
            case TEXT -> plainText(text, first, quoted, slot);
            case BOOLEAN -> ByteParser.NOT_PARSED;
        };
        if (end == ByteParser.NOT_PARSED || (quoted && text[end++] != quote) || !endsCell(text[end])) {
            return ByteParser.NOT_PARSED;
        }
        storage[slot] = type.kind() == Type.Kind.TEXT ? IN_OBJECTS : IN_NUMBERS;
        numbers[slot] = parser.value;
        storeOffset(column, base, parser.isInstant());
        filled = true;
        return end;
    }

    private void storeOffset(FastColumn column, int base, boolean isInstant) {
        if (column.offsets().isPresent()) {
            int slot = base + column.offsets().get().index();
            storage[slot] = isInstant ? IN_NUMBERS : NULL;
            numbers[slot] = isInstant ? parser.offset() : 0;
        }
    }

    /** Printable ASCII with no padding needs neither decoding nor normalising. */
    private int plainText(byte[] text, int start, boolean quoted, int slot) {
        int stop = quoted ? quote : delimiter;
        int end = start;
        for (byte letter = text[end]; letter >= ' ' && letter != stop && letter != quote; letter = text[end]) {
            end++;
        }
        if (end == start || text[start] == ' ' || text[end - 1] == ' ') {
            return ByteParser.NOT_PARSED;
        }
        objects[slot] = new String(text, start, end - start, StandardCharsets.ISO_8859_1);
        return end;
    }

    private int parseFromString(byte[] text, int start, int cell, int base) {
        boolean quoted = text[start] == quote;
        int first = quoted ? start + 1 : start;
        int end = quoted ? closingQuote(text, first) : bareEnd(text, first);
        FastColumn column = cell < columns.length ? columns[cell] : null;
        boolean blank = first == end
                || (text[first] <= ' '
                        && Padding.isBlank(new String(text, first, end - first, StandardCharsets.UTF_8)));
        if (text[first] == DOS_END_MARK || (!blank && (cell >= columns.length || nameless[cell]))) {
            throw new FastPathDeclined();
        }
        filled |= !blank;
        if (column != null) {
            String value = blank ? null : decoded(text, first, end, quoted);
            store(column, base, value);
            column.offsets().ifPresent(offsets -> store(offsets, base, value));
        }
        return quoted ? end + 1 : end;
    }

    private void store(FastColumn column, int base, @Nullable String cell) {
        Object value = cell == null ? null : column.read(cell);
        int slot = base + column.index();
        storage[slot] =
                value == null ? NULL : value instanceof String || value instanceof BigDecimal ? IN_OBJECTS : IN_NUMBERS;
        objects[slot] = value;
        if (value != null && storage[slot] == IN_NUMBERS) {
            numbers[slot] = value instanceof Double real ? Double.doubleToRawLongBits(real) : ValueBatch.asLong(value);
        }
    }

    private int closingQuote(byte[] text, int start) {
        for (int at = start; at < block.end; at++) {
            spansLines |= text[at] == '\n' || text[at] == '\r';
            if (text[at] == quote && text[++at] != quote) {
                if (!endsCell(text[at])) {
                    throw new FastPathDeclined();
                }
                return at - 1;
            }
        }
        throw new FastPathDeclined();
    }

    /** The end of an unquoted cell. Spaces before an opening quote are left to the careful read. */
    private int bareEnd(byte[] text, int start) {
        boolean mayBePadded = text[start] <= ' ';
        int at = start;
        for (; !endsCell(text[at]); at++) {
            if (text[at] == quote && mayBePadded) {
                throw new FastPathDeclined();
            }
        }

        return at;
    }

    private String decoded(byte[] text, int start, int end, boolean quoted) {
        try {
            String cell = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(text, start, end - start))
                    .toString();
            return quoted && cell.indexOf(quote) >= 0
                    ? cell.replace(Character.toString(quote).repeat(2), Character.toString(quote))
                    : cell;
        } catch (CharacterCodingException e) {
            throw new FastPathDeclined();
        }
    }

    private boolean endsCell(byte letter) {
        return letter == delimiter || letter == '\n' || letter == '\r';
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean isNull(int column, int row) {
        return column < width && storage[row * width + column] == NULL;
    }

    @Override
    public long getLong(int column, int row) {
        return column < width ? numbers[row * width + column] : before + row + 1;
    }

    @Override
    public double getDouble(int column, int row) {
        return Double.longBitsToDouble(numbers[row * width + column]);
    }

    @Override
    public BigDecimal getDecimal(int column, int row) {
        int slot = row * width + column;
        return storage[slot] == IN_NUMBERS
                ? BigDecimal.valueOf(numbers[slot], scales[column])
                : (BigDecimal) Objects.requireNonNull(objects[slot]);
    }

    @Override
    public String getText(int column, int row) {
        return (String) Objects.requireNonNull(objects[row * width + column]);
    }

    @Override
    public void close() {
        blocks.close();
    }
}
