package dev.loadstar.sources.duckdb;

import dev.loadstar.failure.Cancellation;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBPreparedStatement;
import org.jspecify.annotations.Nullable;

/** A query's result, streamed in order, a chunk at a time. */
public final class ChunkCursor implements AutoCloseable {
    private final String file;
    private final String select;
    private final Connection connection = SharedDuckDb.connect();
    private @Nullable DuckDBChunkedResult result;

    /** Messages call what the query reads {@code file}. */
    public ChunkCursor(String file, String select) {
        this.file = file;
        this.select = select;
    }

    /** The next chunk, valid until the next call, or null after the last. */
    public @Nullable DuckDBDataChunkReader next() {
        Cancellation.check();
        try {
            if (result == null) {
                connection.setAutoCommit(false);
                result = Cancellation.watch(connection.prepareStatement(select))
                        .unwrap(DuckDBPreparedStatement.class)
                        .query();
            }
            if (result.nextChunk()) {
                return result.chunk();
            }
            requireComplete();
            return null;
        } catch (SQLException e) {
            throw SharedDuckDb.failure(file, e);
        }
    }

    /** The driver ends a stream that failed half-way as if it were complete, but a further statement then fails. */
    private void requireComplete() throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("select 1");
        } catch (SQLException e) {
            throw new SQLException("the reader stopped before the end of the file.", e);
        }
    }

    @Override
    public void close() {
        try (connection) {
            if (result != null) {
                result.close();
            }
        } catch (SQLException e) {
            throw SharedDuckDb.failure(file, e);
        }
    }
}
