package dev.loadstar.spi.source;

import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A batch of rows of Java values. */
public record ValueBatch(List<@Nullable Object[]> rows) implements Batch {
    private static final int MOST_ROWS = 2048;
    private static final int MOST_CHARACTERS = 1 << 22;
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    /** A source of rows, which gives null after its last. */
    public interface RowSupplier {
        @Nullable
        Object @Nullable [] next();
    }

    /** Rows that are at hand. */
    public static Rows rowsOf(List<@Nullable Object[]> rows) {
        return () -> {
            Iterator<@Nullable Object[]> each = rows.iterator();
            return batches(() -> each.hasNext() ? each.next() : null, () -> {});
        };
    }

    /** One of a batch's cells as a value that outlasts the batch, and that this class gives back alike. */
    public static @Nullable Object copyOf(Batch batch, int column, int row, Type type) {
        if (batch.isNull(column, row)) {
            return null;
        }
        return switch (type.kind()) {
            case TEXT -> batch.getText(column, row);
            case DECIMAL -> batch.getDecimal(column, row);
            case DOUBLE -> batch.getDouble(column, row);
            case INTEGER, BOOLEAN, DATE, TIME, TIMESTAMP -> batch.getLong(column, row);
        };
    }

    /** The feed's rows in batches, which are kept small where the rows are long. */
    public static Batches batches(RowSupplier feed, Runnable close) {
        return new Batches() {
            private boolean ended;

            @Override
            public @Nullable Batch next() {
                List<@Nullable Object[]> rows = new ArrayList<>();
                long characters = 0;
                while (!ended && rows.size() < MOST_ROWS && characters < MOST_CHARACTERS) {
                    @Nullable Object[] row = feed.next();
                    if (row == null) {
                        ended = true;
                        break;
                    }
                    rows.add(row);
                    for (Object value : row) {
                        characters += value instanceof String text ? text.length() : Long.BYTES;
                    }
                }
                return rows.isEmpty() ? null : new ValueBatch(rows);
            }

            @Override
            public void close() {
                close.run();
            }
        };
    }

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public boolean isNull(int column, int row) {
        return rows.get(row)[column] == null;
    }

    @Override
    public long getLong(int column, int row) {
        return asLong(value(column, row));
    }

    public static long asLong(Object value) {
        if (value instanceof Long number) {
            return number;
        }
        if (value instanceof LocalDateTime timestamp) {
            return timestamp.toLocalDate().toEpochDay() * MICROS_PER_DAY + micros(timestamp.toLocalTime());
        }
        if (value instanceof LocalDate date) {
            return date.toEpochDay();
        }
        if (value instanceof LocalTime time) {
            return micros(time);
        }
        return (Boolean) value ? 1 : 0;
    }

    @Override
    public double getDouble(int column, int row) {
        return (Double) value(column, row);
    }

    @Override
    public BigDecimal getDecimal(int column, int row) {
        return (BigDecimal) value(column, row);
    }

    @Override
    public String getText(int column, int row) {
        return (String) value(column, row);
    }

    private Object value(int column, int row) {
        return Objects.requireNonNull(rows.get(row)[column]);
    }

    private static long micros(LocalTime time) {
        return time.toNanoOfDay() / 1000;
    }
}
