package dev.loadstar.backend.duckdb;

import dev.loadstar.spi.backend.Codec;
import dev.loadstar.type.Type;
import dev.loadstar.type.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Values across DuckDB's driver. Dates and times are bound as text, since it moves some days by the JVM's calendar. */
public final class DuckDbCodecs {
    private DuckDbCodecs() {}

    public static Codec of(Type type) {
        return new Native(type);
    }

    private record Native(Type type) implements Codec {
        @Override
        public @Nullable Object read(ResultSet row, int column) throws SQLException {
            Object value = switch (type.kind()) {
                case TEXT -> row.getString(column);
                case INTEGER -> row.getLong(column);
                case DECIMAL -> row.getBigDecimal(column);
                case DOUBLE -> row.getDouble(column) + 0.0;
                case BOOLEAN -> row.getBoolean(column);
                case DATE -> row.getObject(column);
                case TIME -> row.getObject(column, LocalTime.class);
                case TIMESTAMP -> row.getObject(column, LocalDateTime.class);
            };
            if (row.wasNull()) {
                return null;
            }
            return value instanceof BigDecimal decimal ? decimal.setScale(type.scale(), RoundingMode.HALF_UP) : value;
        }

        @Override
        public void bind(PreparedStatement statement, int parameter, @Nullable Object value) throws SQLException {
            boolean asText = value instanceof BigDecimal || value instanceof Temporal;
            statement.setObject(parameter, value != null && asText ? Values.format(value) : value);
        }
    }
}
