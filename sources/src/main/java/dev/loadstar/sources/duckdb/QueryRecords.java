package dev.loadstar.sources.duckdb;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.sources.table.Records;
import java.util.function.UnaryOperator;
import org.duckdb.DuckDBDataChunkReader;
import org.jspecify.annotations.Nullable;

/** The rows of a query whose columns are all text. */
public final class QueryRecords implements Records {
    private final ChunkCursor cursor;
    private final UnaryOperator<LoadstarException> explained;
    private @Nullable DuckDBDataChunkReader chunk;
    private int row;

    /** A failure of the query is thrown as {@code explained} gives it. */
    public QueryRecords(ChunkCursor cursor, UnaryOperator<LoadstarException> explained) {
        this.explained = explained;
        this.cursor = cursor;
    }

    @Override
    public @Nullable String @Nullable [] next() {
        while (chunk == null || row == chunk.rowCount()) {
            try {
                chunk = cursor.next();
            } catch (LoadstarException e) {
                throw explained.apply(e);
            }
            row = 0;
            if (chunk == null) {
                return null;
            }
        }
        @Nullable String[] cells = new String[(int) chunk.columnCount()];
        for (int i = 0; i < cells.length; i++) {
            cells[i] = chunk.vector(i).getString(row);
        }
        row++;
        return cells;
    }

    @Override
    public void close() {
        cursor.close();
    }
}
