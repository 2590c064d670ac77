package dev.loadstar.backend.mysql;

import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.type.Column;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Rows as the tab-separated text of LOAD DATA. A failure ends the stream after a whole row and waits for
 * {@link #rethrow}, since the driver would give up the connection over it.
 */
final class RowStream extends InputStream {
    private static final int CHUNK_CHARACTERS = 1 << 16;
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    private final Batches batches;
    private final List<Column> columns;
    private final LongConsumer progress;
    private final StringBuilder text = new StringBuilder();
    private final String rowStart;
    private ByteBuffer chunk = ByteBuffer.allocate(0);
    private @Nullable Batch batch;
    private int nextRow;
    private long rows;
    private boolean ended;
    private @Nullable Exception failure;

    RowStream(Batches batches, Loader.Load load) {
        this.batches = batches;
        columns = load.columns();
        progress = load.progress();
        for (Loader.Constant constant : load.constants()) {
            appendEscaped(constant.value().toString());
            text.append('\t');
        }
        rowStart = text.toString();
    }

    long rows() {
        return rows;
    }

    /** Throws what ended the stream early, if anything did. */
    void rethrow() throws SQLException {
        if (failure instanceof SQLException refused) {
            throw refused;
        }
        if (failure instanceof RuntimeException unread) {
            throw unread;
        }
    }

    @Override
    public int read() {
        return fill() ? Byte.toUnsignedInt(chunk.get()) : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) {
        if (!fill()) {
            return -1;
        }
        int count = Math.min(length, chunk.remaining());
        chunk.get(target, offset, count);
        return count;
    }

    private boolean fill() {
        if (!chunk.hasRemaining() && !ended) {
            try {
                encodeChunk();
                chunk = ByteBuffer.wrap(text.toString().getBytes(StandardCharsets.UTF_8));
            } catch (SQLException | RuntimeException e) {
                failure = e;
                ended = true;
            }
        }
        return chunk.hasRemaining();
    }

    private void encodeChunk() throws SQLException {
        text.setLength(0);
        while (!ended && text.length() < CHUNK_CHARACTERS) {
            if (batch != null && nextRow < batch.size()) {
                appendRow(batch, nextRow++);
                rows++;
            } else {
                progress.accept(rows);
                batch = batches.next();
                nextRow = 0;
                ended = batch == null;
            }
        }
    }

    private void appendRow(Batch from, int row) throws SQLException {
        text.append(rowStart);
        for (int column = 0; column < columns.size(); column++) {
            if (from.isNull(column, row)) {
                text.append("\\N");
            } else {
                appendValue(from, column, row);
            }
            text.append('\t');
        }
        text.setCharAt(text.length() - 1, '\n');
    }

    private void appendValue(Batch from, int column, int row) throws SQLException {
        switch (columns.get(column).type().kind()) {
            case TEXT -> appendEscaped(sortable(from.getText(column, row), columns.get(column)));
            case INTEGER, BOOLEAN -> text.append(from.getLong(column, row));
            case DECIMAL -> text.append(from.getDecimal(column, row).toPlainString());
            case DOUBLE -> text.append(from.getDouble(column, row));
            case DATE -> text.append(LocalDate.ofEpochDay(from.getLong(column, row)));
            case TIME -> appendTime(from.getLong(column, row));
            case TIMESTAMP -> {
                long micros = from.getLong(column, row);
                text.append(LocalDate.ofEpochDay(Math.floorDiv(micros, MICROS_PER_DAY)))
                        .append(' ');
                appendTime(Math.floorMod(micros, MICROS_PER_DAY));
            }
        }
    }

    private void appendTime(long micros) {
        text.append(LocalTime.ofNanoOfDay(micros * 1000));
    }

    private String sortable(String value, Column column) throws SQLException {
        if (value.length() > MysqlSession.LONGEST_TEXT
                && value.codePointCount(0, value.length()) > MysqlSession.LONGEST_TEXT) {
            throw new SQLDataException(
                    "loadstar: the column '" + column.name() + "' has a text of more than " + MysqlSession.LONGEST_TEXT
                            + " characters in row " + (rows + 1) + ", which the mysql backend could not sort rightly."
                            + " Shorten it, or leave the column out",
                    "22001");
        }
        return value;
    }

    private void appendEscaped(String value) {
        text.append(value.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n"));
    }
}
