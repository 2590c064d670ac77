package dev.loadstar.internal.engine;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Blob;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the columns of a query that loadstar did not write, whose types are whatever the engine has. */
final class Cells {
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    /** Reads one column of the current row. */
    interface Cell {
        @Nullable
        Object read(ResultSet row, int column) throws SQLException;
    }

    private Cells() {}

    static Cell of(Backend backend, ResultSetMetaData columns, int column) throws SQLException {
        // Some drivers report a zoned type under the plain one's code, and only its name tells.
        boolean zoned = String.valueOf(columns.getColumnTypeName(column))
                .toLowerCase(Locale.ROOT)
                .endsWith("tz");
        Cell typed = switch (columns.getColumnType(column)) {
            case Types.DATE -> backend.codec(Type.DATE)::read;
            case Types.TIME -> zoned ? ResultSet::getString : (row, index) -> time(backend, row, index);
            case Types.TIMESTAMP -> zoned ? Cells::instant : backend.codec(Type.TIMESTAMP)::read;
            case Types.TIMESTAMP_WITH_TIMEZONE -> Cells::instant;
            default -> Cells::byValue;
        };
        return (row, index) -> {
            try {
                Object value = typed.read(row, index);
                return infinity(value).map(Object.class::cast).orElse(value);
            } catch (SQLException | DateTimeException | ArithmeticException unreadable) {
                return text(row, index);
            }
        };
    }

    /** For a value that its column's type does not promise. */
    private static @Nullable String text(ResultSet row, int column) throws SQLException {
        try {
            return row.getString(column);
        } catch (DateTimeException e) {
            throw Fault.MODEL.failure(
                    "The driver cannot read a value of the column "
                            + Values.show(row.getMetaData().getColumnLabel(column)) + " (" + e.getMessage()
                            + "). Cast it to text in the query.",
                    e);
        }
    }

    /** Drivers give an infinite date as Java's last, or as the last that the engine's own integer can count. */
    private static Optional<String> infinity(@Nullable Object value) {
        long day;
        long lastDay;
        if (value instanceof LocalDate date) {
            day = date.toEpochDay();
            lastDay = Integer.MAX_VALUE;
        } else if (value instanceof LocalDateTime timestamp) {
            day = timestamp.toLocalDate().toEpochDay();
            lastDay = Long.MAX_VALUE / MICROS_PER_DAY;
        } else {
            return Optional.empty();
        }
        return Math.abs(day) < lastDay ? Optional.empty() : Optional.of(day > 0 ? "infinity" : "-infinity");
    }

    private static @Nullable Object time(Backend backend, ResultSet row, int column) throws SQLException {
        Object value = backend.codec(Type.TIME).read(row, column);
        // The nearest that Java has to 24:00.
        return LocalTime.MAX.equals(value) ? row.getString(column) : value;
    }

    private static @Nullable Object instant(ResultSet row, int column) throws SQLException {
        OffsetDateTime value = withOffset(row, column);
        if (value == null) {
            return null;
        }
        // One driver picks the wrong offset in the hour that the JVM's zone repeats. A Timestamp is right there, but
        // wrong in the centuries before zones.
        boolean modern = value.getYear() > 1900 && value.getYear() <= 9999;
        LocalDateTime universal = modern
                ? LocalDateTime.ofInstant(row.getTimestamp(column).toInstant(), ZoneOffset.UTC)
                : value.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
        return infinity(universal).orElseGet(() -> Values.format(universal) + "+00");
    }

    private static @Nullable OffsetDateTime withOffset(ResultSet row, int column) throws SQLException {
        try {
            return row.getObject(column, OffsetDateTime.class);
        } catch (SQLException unknownToTheDriver) {
            // An engine that keeps each value's own zone gives only that.
            ZonedDateTime value = row.getObject(column, ZonedDateTime.class);
            return value == null ? null : value.toOffsetDateTime();
        }
    }

    /** Goes by each value's own class, since an engine may type values rather than columns. */
    private static @Nullable Object byValue(ResultSet row, int column) throws SQLException {
        Object value = row.getObject(column);
        if (value == null
                || value instanceof String
                || value instanceof Long
                || value instanceof Double
                || value instanceof BigDecimal
                || value instanceof Boolean) {
            return value;
        }
        if (value instanceof Integer || value instanceof Short || value instanceof Byte) {
            return ((Number) value).longValue();
        }
        if (value instanceof BigInteger whole) {
            return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : new BigDecimal(whole);
        }
        if (value instanceof Float single) {
            return Double.valueOf(single.toString());
        }
        if (value instanceof byte[] || value instanceof Blob) {
            return "\\x" + HexFormat.of().formatHex(row.getBytes(column));
        }
        return row.getString(column);
    }
}
