package dev.loadstar.backend.postgres;

import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Batch;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.ByteConverter;

/** Rows in the binary format of COPY: a count of fields, then each as its length and its bytes. */
final class CopyEncoder {
    private static final byte[] SIGNATURE = "PGCOPY\n\377\r\n\0".getBytes(StandardCharsets.ISO_8859_1);
    private static final int NULL = -1;
    private static final short END = -1;
    private static final int WIDEST_FIXED_FIELD = Integer.BYTES + Long.BYTES;

    /** PostgreSQL counts from 2000, not from 1970. */
    private static final long EPOCH_DAYS = LocalDate.of(2000, 1, 1).toEpochDay();

    private static final long EPOCH_MICROS = EPOCH_DAYS * 86_400_000_000L;

    private final Type.Kind[] kinds;
    private final byte[] rowStart;
    private ByteBuffer buffer = ByteBuffer.allocate(1 << 17);

    CopyEncoder(List<Column> columns, List<Loader.Constant> constants) {
        kinds = columns.stream().map(column -> column.type().kind()).toArray(Type.Kind[]::new);
        buffer.putShort((short) (constants.size() + columns.size()));
        for (Loader.Constant constant : constants) {
            putField(
                    constant.value() instanceof Long number
                            ? ByteBuffer.allocate(Long.BYTES).putLong(number).array()
                            : constant.value().toString().getBytes(StandardCharsets.UTF_8));
        }
        rowStart = Arrays.copyOf(buffer.array(), buffer.position());
        // No flags, and no extension of the header.
        buffer.clear().put(SIGNATURE).putInt(0).putInt(0);
    }

    void add(Batch batch, int row) {
        reserve(rowStart.length);
        buffer.put(rowStart);
        for (int column = 0; column < kinds.length; column++) {
            if (batch.isNull(column, row)) {
                buffer.putInt(NULL);
                continue;
            }
            switch (kinds[column]) {
                case TEXT -> putField(batch.getText(column, row).getBytes(StandardCharsets.UTF_8));
                case DECIMAL -> putField(ByteConverter.numeric(batch.getDecimal(column, row)));
                case INTEGER, TIME -> buffer.putInt(Long.BYTES).putLong(batch.getLong(column, row));
                case DOUBLE -> buffer.putInt(Double.BYTES).putDouble(batch.getDouble(column, row));
                case BOOLEAN -> buffer.putInt(1).put((byte) batch.getLong(column, row));
                case DATE -> buffer.putInt(Integer.BYTES).putInt((int) (batch.getLong(column, row) - EPOCH_DAYS));
                case TIMESTAMP -> buffer.putInt(Long.BYTES).putLong(batch.getLong(column, row) - EPOCH_MICROS);
            }
        }
    }

    void finish() {
        reserve(Short.BYTES);
        buffer.putShort(END);
    }

    int size() {
        return buffer.position();
    }

    void sendTo(CopyIn copy) throws SQLException {
        copy.writeToCopy(buffer.array(), 0, buffer.position());
        buffer.clear();
    }

    private void putField(byte[] bytes) {
        reserve(Integer.BYTES + bytes.length);
        buffer.putInt(bytes.length).put(bytes);
    }

    /** Makes room for so many bytes, and for a whole row of fixed-width fields after them. */
    private void reserve(int bytes) {
        int needed = bytes + kinds.length * WIDEST_FIXED_FIELD;
        if (buffer.remaining() < needed) {
            buffer = ByteBuffer.allocate(2 * buffer.position() + needed).put(buffer.flip());
        }
    }
}
