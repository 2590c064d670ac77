package dev.loadstar.query;

import dev.loadstar.spi.backend.Backend;
import dev.loadstar.type.Type;
import dev.loadstar.type.Values;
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
import java.util.HexFormat;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the columns of a query that loadstar did not write, whose types are whatever the engine has. */
final class Cells {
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
            case Types.TIME -> zoned ? ResultSet::getString : backend.codec(Type.TIME)::read;
            case Types.TIMESTAMP -> zoned ? Cells::instant : backend.codec(Type.TIMESTAMP)::read;
            case Types.TIMESTAMP_WITH_TIMEZONE -> Cells::instant;
            default -> Cells::byValue;
        };
        return (row, index) -> {
            try {
                Object value = typed.read(row, index);
                return isOutOfRange(value) ? row.getString(index) : value;
            } catch (SQLException | DateTimeException | ArithmeticException unreadable) {
                // A value that its column's type does not promise, such as the date 'infinity' or the time 24:00.
                return row.getString(index);
            }
        };
    }

    private static boolean isOutOfRange(@Nullable Object value) {
        if (value instanceof LocalDateTime timestamp) {
            return isOutOfRange(timestamp.toLocalDate());
        }
        return (value instanceof LocalDate date && (date.getYear() < 1 || date.getYear() > 9999))
                || LocalTime.MAX.equals(value);
    }

    private static @Nullable Object instant(ResultSet row, int column) throws SQLException {
        OffsetDateTime value = row.getObject(column, OffsetDateTime.class);
        if (value == null) {
            return null;
        }
        LocalDateTime universal = value.withOffsetSameInstant(ZoneOffset.UTC).toLocalDateTime();
        return isOutOfRange(universal) ? row.getString(column) : Values.format(universal) + "+00";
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
