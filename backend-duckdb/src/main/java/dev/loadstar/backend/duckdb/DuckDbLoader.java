package dev.loadstar.backend.duckdb;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.NativeQuery;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.sql.Sql;
import dev.loadstar.type.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunctionBuilder;

/** Runs a source's own query where it offers one, and otherwise lets DuckDB pull its batches. */
public final class DuckDbLoader implements Loader {
    private static final AtomicLong LOADS = new AtomicLong();

    @Override
    public long load(
            Connection connection,
            String table,
            List<Column> columns,
            List<Constant> constants,
            Rows rows,
            LongConsumer progress)
            throws SQLException {
        Optional<NativeQuery> offer =
                rows.offer().filter(query -> query.engine().equals("duckdb"));
        if (offer.isPresent()) {
            return insert(connection, table, columns, constants, offer.get().select());
        }
        String function = "loadstar_incoming_" + LOADS.incrementAndGet();
        try (IncomingRows incoming = new IncomingRows(columns, rows, progress);
                DuckDBTableFunctionBuilder builder = DuckDBFunctions.tableFunction()) {
            builder.withName(function).withFunction(incoming).register(connection);
            try {
                return insert(connection, table, columns, constants, incoming.select(function));
            } catch (SQLException e) {
                incoming.rethrowFailure();
                throw e;
            }
        }
    }

    private static long insert(
            Connection connection, String table, List<Column> columns, List<Constant> constants, String select)
            throws SQLException {
        List<String> names = Stream.concat(constants.stream().map(Constant::column), columns.stream())
                .map(Column::name)
                .toList();
        String sql = "insert into " + Sql.quote(table) + " (" + Sql.names(names) + ") select "
                + constants.stream()
                        .map(constant -> literal(constant.value()) + ", ")
                        .collect(Collectors.joining())
                + "* from (" + select + ")";
        try (Statement statement = Cancellation.statement(connection)) {
            return statement.executeLargeUpdate(sql);
        }
    }

    /** With parameters in their place, DuckDB would plan the query and open its file twice. */
    private static String literal(Object value) {
        return value instanceof String text ? "'" + text.replace("'", "''") + "'" : value.toString();
    }
}
