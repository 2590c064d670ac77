package dev.loadstar.duckdb;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.NativeQuery;
import dev.loadstar.spi.source.Rows;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBTableFunctionBuilder;

/** Runs a source's own query where it offers one, and otherwise lets DuckDB pull its batches. */
public record RowsQuery(Loader.Load load) {
    private static final AtomicLong LOADS = new AtomicLong();

    /** Whether DuckDB reads these rows by itself. */
    public static boolean isOffered(Rows rows) {
        return nativeQuery(rows).isPresent();
    }

    private static Optional<NativeQuery> nativeQuery(Rows rows) {
        return rows.nativeQuery().filter(query -> query.engine().equals("duckdb"));
    }

    /**
     * Takes the rows, once.
     *
     * @param statement makes an INSERT or a COPY of the query
     * @return the number of rows
     */
    public long write(Connection connection, UnaryOperator<String> statement) throws SQLException {
        Optional<NativeQuery> nativeQuery = nativeQuery(load.rows());
        if (nativeQuery.isPresent()) {
            return execute(connection, statement, nativeQuery.get().select());
        }
        String function = "loadstar_incoming_" + LOADS.incrementAndGet();
        try (IncomingRows incoming = new IncomingRows(load.columns(), load.rows(), load.progress());
                DuckDBTableFunctionBuilder builder = DuckDBFunctions.tableFunction()) {
            builder.withName(function).withFunction(incoming).register(connection);
            try {
                return execute(connection, statement, incoming.select(function));
            } catch (SQLException e) {
                incoming.rethrowFailure();
                throw e;
            }
        }
    }

    private long execute(Connection connection, UnaryOperator<String> around, String select) throws SQLException {
        String query = load.constants().stream()
                .map(constant -> literal(constant.value()) + ", ")
                .collect(Collectors.joining("", "select ", "* from (" + select + ")"));
        try (Statement statement = Cancellation.statement(connection)) {
            return statement.executeLargeUpdate(around.apply(query));
        }
    }

    /** With parameters in their place, DuckDB would plan the query and open its file twice. */
    private static String literal(Object value) {
        return value instanceof String text ? "'" + text.replace("'", "''") + "'" : value.toString();
    }
}
