package dev.loadstar.backend.sqlite;

import dev.loadstar.spi.source.Batch;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A batch's values as SQLite stores them: integers, doubles and text. */
final class StoredValues {
    private static final int DOUBLE_DIGITS = 15;
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
    private static final int TIME_START = "yyyy-MM-dd ".length();

    private final String table;
    private final List<Column> columns;

    /** Holds the last timestamp, whose date the next one most often shares. */
    private final char[] text = "1970-01-01 00:00:00.000000".toCharArray();

    private long day;

    StoredValues(String table, List<Column> columns) {
        this.table = table;
        this.columns = columns;
    }

    /** The values, row after row. */
    @Nullable
    Object[] of(Batch batch) throws SQLException {
        int width = columns.size();
        int size = batch.size();
        @Nullable Object[] values = new Object[size * width];
        for (int column = 0; column < width; column++) {
            Type.Kind kind = columns.get(column).type().kind();
            for (int row = 0; row < size; row++) {
                if (!batch.isNull(column, row)) {
                    values[row * width + column] = value(kind, batch, column, row);
                }
            }
        }
        return values;
    }

    private Object value(Type.Kind kind, Batch batch, int column, int row) throws SQLException {
        return switch (kind) {
            case TEXT -> batch.getText(column, row);
            case INTEGER, BOOLEAN -> Long.valueOf(batch.getLong(column, row));
            case DOUBLE -> Double.valueOf(batch.getDouble(column, row));
            case DECIMAL -> Double.valueOf(decimal(batch, column, row));
            case DATE -> LocalDate.ofEpochDay(batch.getLong(column, row)).toString();
            case TIME -> moment(batch.getLong(column, row), TIME_START);
            case TIMESTAMP -> moment(batch.getLong(column, row), 0);
        };
    }

    private double decimal(Batch batch, int column, int row) throws SQLException {
        BigDecimal value = batch.getDecimal(column, row);
        if (value.precision() > DOUBLE_DIGITS && value.stripTrailingZeros().precision() > DOUBLE_DIGITS) {
            int number = columns.indexOf(Table.ROW);
            throw new SQLException("loadstar: column '" + columns.get(column).name() + "' of " + table + " has "
                    + value.toPlainString() + (number < 0 ? "" : " in row " + batch.getLong(number, row))
                    + ", but SQLite holds a decimal exactly only up to " + DOUBLE_DIGITS + " significant digits."
                    + " Declare it as text or double under `columns`, or build with another --backend.");
        }
        return value.doubleValue();
    }

    /** What {@link Values#format} gives, from {@code start} on, at a fraction of its cost. */
    private String moment(long micros, int start) {
        if (Math.floorDiv(micros, MICROS_PER_DAY) != day) {
            day = Math.floorDiv(micros, MICROS_PER_DAY);
            LocalDate date = LocalDate.ofEpochDay(day);
            write(date.getYear(), 0, 4);
            write(date.getMonthValue(), 5, 2);
            write(date.getDayOfMonth(), 8, 2);
        }
        int seconds = (int) (Math.floorMod(micros, MICROS_PER_DAY) / MICROS_PER_SECOND);
        int fraction = (int) Math.floorMod(micros, MICROS_PER_SECOND);
        write(seconds / 3600, 11, 2);
        write(seconds / 60 % 60, 14, 2);
        write(seconds % 60, 17, 2);
        if (fraction == 0) {
            return new String(text, start, 19 - start);
        }
        write(fraction, 20, 6);
        return new String(text, start, text.length - start);
    }

    private void write(int number, int position, int digits) {
        int rest = number;
        for (int i = position + digits - 1; i >= position; i--) {
            text[i] = (char) ('0' + rest % 10);
            rest /= 10;
        }
    }
}
