package dev.loadstar.backend.duckdb;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.spi.support.NativeCodec;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Values across DuckDB's driver. Dates and times are bound as text, since it moves some days by the JVM's calendar. */
record DuckDbCodec(Type type) implements NativeCodec {
    @Override
    public @Nullable Object readDate(ResultSet row, int column) throws SQLException {
        return row.getObject(column);
    }

    @Override
    public void bind(PreparedStatement statement, int parameter, @Nullable Object value) throws SQLException {
        boolean asText = value instanceof BigDecimal || value instanceof Temporal;
        statement.setObject(parameter, value != null && asText ? Values.format(value) : value);
    }
}
