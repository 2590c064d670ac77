package dev.loadstar.spi.support;

import dev.loadstar.spi.backend.Codec;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import org.jspecify.annotations.Nullable;

/** Reads values by JDBC's own getters, from an engine that has each of the types. */
public interface NativeCodec extends Codec {
    Type type();

    default @Nullable Object readDate(ResultSet row, int column) throws SQLException {
        return row.getObject(column, LocalDate.class);
    }

    @Override
    default @Nullable Object read(ResultSet row, int column) throws SQLException {
        Object value = switch (type().kind()) {
            case TEXT -> row.getString(column);
            case INTEGER -> row.getLong(column);
            case DECIMAL -> row.getBigDecimal(column);
            case DOUBLE -> row.getDouble(column) + 0.0;
            case BOOLEAN -> row.getBoolean(column);
            case DATE -> readDate(row, column);
            case TIME -> row.getObject(column, LocalTime.class);
            case TIMESTAMP -> row.getObject(column, LocalDateTime.class);
        };
        if (row.wasNull()) {
            return null;
        }
        return value instanceof BigDecimal decimal ? decimal.setScale(type().scale(), RoundingMode.HALF_UP) : value;
    }
}
