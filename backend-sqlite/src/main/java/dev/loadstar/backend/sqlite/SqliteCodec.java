package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.base.value.Doubles;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Casts;
import dev.loadstar.spi.backend.Codec;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** Values as SQLite stores them: booleans as 0 and 1, decimals as the nearest double, dates and times as text. */
record SqliteCodec(Type type) implements Codec {
    /** Whether the nearest double gives this decimal back. */
    static boolean holds(BigDecimal decimal) {
        return decimal.precision() <= Casts.PORTABLE_DIGITS
                || decimal.stripTrailingZeros().precision() <= Casts.PORTABLE_DIGITS;
    }

    static String tooLong(BigDecimal decimal) {
        return "SQLite keeps 15 significant digits of a decimal, and " + decimal.toPlainString()
                + " has more; use fewer places, in the factors if it is a product, or a double, or another backend";
    }

    @Override
    public @Nullable Object read(ResultSet row, int column) throws SQLException {
        if (row.getObject(column) == null) {
            return null;
        }
        return switch (type.kind()) {
            case TEXT -> row.getString(column);
            case INTEGER -> row.getLong(column);
            case DECIMAL -> Doubles.written(row.getDouble(column)).setScale(type.scale(), RoundingMode.HALF_UP);
            case DOUBLE -> row.getDouble(column) + 0.0;
            case BOOLEAN -> row.getLong(column) != 0;
            case DATE -> LocalDate.parse(row.getString(column));
            case TIME -> LocalTime.parse(row.getString(column));
            case TIMESTAMP -> LocalDateTime.parse(row.getString(column).replace(' ', 'T'));
        };
    }

    @Override
    public void bind(PreparedStatement statement, int parameter, @Nullable Object value) throws SQLException {
        if (value == null) {
            statement.setNull(parameter, Types.NULL);
        } else if (value instanceof Long whole) {
            statement.setLong(parameter, whole);
        } else if (value instanceof Double number) {
            statement.setDouble(parameter, number);
        } else if (value instanceof Boolean truth) {
            statement.setLong(parameter, truth ? 1 : 0);
        } else if (value instanceof BigDecimal decimal) {
            if (!holds(decimal)) {
                throw new SQLDataException("loadstar: " + tooLong(decimal), "22003");
            }
            statement.setDouble(parameter, Doubles.nearest(decimal));
        } else {
            statement.setString(parameter, Values.format(value));
        }
    }
}
