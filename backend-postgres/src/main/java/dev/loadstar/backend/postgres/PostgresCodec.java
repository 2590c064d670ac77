package dev.loadstar.backend.postgres;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.spi.support.NativeCodec;
import dev.loadstar.type.Type;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** Values across PostgreSQL's driver. */
record PostgresCodec(Type type) implements NativeCodec {
    @Override
    public void bind(PreparedStatement statement, int parameter, @Nullable Object value) throws SQLException {
        if (value instanceof Temporal) {
            // As text of no stated type: the driver sends a timestamp through the JVM's zone, whose gaps move it.
            statement.setObject(parameter, Values.format(value), Types.OTHER);
        } else {
            statement.setObject(parameter, value);
        }
    }
}
