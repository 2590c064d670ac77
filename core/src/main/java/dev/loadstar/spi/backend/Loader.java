package dev.loadstar.spi.backend;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.type.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An engine's bulk path into a table. */
public interface Loader {
    /** A column that has the same value, a {@code Long} or a {@code String}, in every row of a load. */
    record Constant(Column column, Object value) {}

    /** Why a loader cannot take some rows. The caller says whose they are, since the table may be a shadow. */
    final class Refusal extends LoadstarException {
        public Refusal(Fault fault, String message, @Nullable Throwable cause) {
            super(fault, message, cause);
        }
    }

    /**
     * Rows to add to a table.
     *
     * @param columns the table's columns that {@code rows} gives, in its order
     * @param progress told the number of rows loaded so far, now and then, where that is known
     */
    record Load(String table, List<Column> columns, List<Constant> constants, Rows rows, LongConsumer progress) {
        /** The columns that it fills: the constants, then those of the rows. */
        public List<String> names() {
            return Stream.concat(constants.stream().map(Constant::column), columns.stream())
                    .map(Column::name)
                    .toList();
        }

        /** The table and those columns, as an INSERT names them. */
        public String target() {
            return Sql.quote(table) + " (" + Sql.names(names()) + ")";
        }
    }

    /**
     * Adds rows inside the connection's open transaction, and commits nothing.
     *
     * @return the number of rows added
     * @throws SQLException classified as {@link SqlFailure#VALUE} if the engine cannot hold a value exactly
     */
    long load(Connection connection, Load load) throws SQLException;
}
