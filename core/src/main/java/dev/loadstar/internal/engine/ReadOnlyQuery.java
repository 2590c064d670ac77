package dev.loadstar.internal.engine;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.sql.SingleQuery;
import dev.loadstar.query.QueryResult;
import dev.loadstar.query.RowSink;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.type.Column;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs one query of the user's against a warehouse, which it cannot change. */
public final class ReadOnlyQuery {
    private static final int ROWS_PER_FETCH = 1000;

    private ReadOnlyQuery() {}

    /** Streams the result into the sink. Anything but a single query is refused before a connection is made. */
    public static void run(Backend backend, Warehouse warehouse, String sql, RowSink sink) {
        String query = SingleQuery.of(sql, backend.dialect().lexer());
        String failed = "Cannot open " + warehouse.description();
        // The transaction is never committed: closing the connection ends it.
        try (Connection connection = warehouse.connect(Warehouse.Access.READ);
                Statement statement = Cancellation.statement(connection)) {
            failed = "The query failed on " + warehouse.description();
            connection.setAutoCommit(false);
            statement.setEscapeProcessing(false);
            statement.setFetchSize(ROWS_PER_FETCH);
            try (ResultSet rows = statement.executeQuery(query)) {
                stream(backend, rows, Optional.empty(), sink, Long.MAX_VALUE);
            }
        } catch (SQLException e) {
            throw new LoadstarException(backend.classify(e).fault(), failed + ": " + e.getMessage(), e);
        }
    }

    /** A small result, on a connection of the caller's, who sees to it that the text is one query that only reads. */
    public static QueryResult fetch(Backend backend, Connection connection, String query) throws SQLException {
        QueryResult result = QueryResult.empty();
        try (Statement statement = Cancellation.statement(connection)) {
            statement.setEscapeProcessing(false);
            try (ResultSet rows = statement.executeQuery(query)) {
                stream(backend, rows, Optional.empty(), result.filler(), Long.MAX_VALUE);
            }
        }
        return result;
    }

    /**
     * Streams the first rows of a result, and tells whether it has more.
     *
     * @param known the columns of a query that loadstar wrote
     */
    public static boolean stream(
            Backend backend, ResultSet rows, Optional<List<Column>> known, RowSink sink, long mostRows)
            throws SQLException {
        ResultSetMetaData columns = rows.getMetaData();
        List<String> names = new ArrayList<>();
        List<Cells.Cell> cells = new ArrayList<>();
        for (int i = 0; i < columns.getColumnCount(); i++) {
            names.add(known.isPresent() ? known.get().get(i).name() : columns.getColumnLabel(i + 1));
            cells.add(
                    known.isPresent()
                            ? backend.codec(known.get().get(i).type())::read
                            : Cells.of(backend, columns, i + 1));
        }
        sink.columns(List.copyOf(names));
        for (long sent = 0; rows.next(); sent++) {
            Cancellation.check();
            if (sent == mostRows) {
                return true;
            }
            List<@Nullable Object> values = new ArrayList<>(cells.size());
            for (Cells.Cell cell : cells) {
                values.add(cell.read(rows, values.size() + 1));
            }
            sink.row(Collections.unmodifiableList(values));
        }
        return false;
    }
}
