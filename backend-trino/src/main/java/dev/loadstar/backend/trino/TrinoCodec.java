package dev.loadstar.backend.trino;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.spi.support.NativeCodec;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Values across Trino's driver. Dates and times go as text: its own classes for them use the JVM's zone and calendar. */
record TrinoCodec(Type type) implements NativeCodec {
    @Override
    public @Nullable Object read(ResultSet row, int column) throws SQLException {
        if (!type.hasDate() && !type.equals(Type.TIME)) {
            return NativeCodec.super.read(row, column);
        }
        String text = row.getString(column);
        if (text == null) {
            return null;
        }
        if (type.equals(Type.TIMESTAMP)) {
            return LocalDateTime.parse(text.replace(' ', 'T'));
        }
        return type.equals(Type.DATE) ? LocalDate.parse(text) : LocalTime.parse(text);
    }

    @Override
    public void bind(PreparedStatement statement, int parameter, @Nullable Object value) throws SQLException {
        if (value instanceof BigDecimal number) {
            statement.setBigDecimal(parameter, new PlainDecimal(number));
        } else {
            statement.setObject(parameter, value instanceof Temporal ? Values.format(value) : value, jdbcType());
        }
    }

    private int jdbcType() {
        return switch (type.kind()) {
            case TEXT -> Types.VARCHAR;
            case INTEGER -> Types.BIGINT;
            // The driver's NULL of a decimal has 38 whole digits, which leave no room for its neighbours' places.
            case DECIMAL -> Types.NULL;
            case DOUBLE -> Types.DOUBLE;
            case BOOLEAN -> Types.BOOLEAN;
            case DATE -> Types.DATE;
            case TIME -> Types.TIME;
            case TIMESTAMP -> Types.TIMESTAMP;
        };
    }

    /** The driver makes a literal of {@code toString}, and the server refuses a decimal one with an exponent. */
    private static final class PlainDecimal extends BigDecimal {
        PlainDecimal(BigDecimal number) {
            super(number.unscaledValue(), number.scale());
        }

        @Override
        public String toString() {
            return toPlainString();
        }
    }
}
