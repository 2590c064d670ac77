package dev.loadstar.sources.duckdb;

import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import org.duckdb.DuckDBDataChunkReader;
import org.duckdb.DuckDBReadableVector;
import org.jspecify.annotations.Nullable;

/** A query's chunks as batches, uncopied, with the rows' numbers as one more column. */
final class ChunkBatches implements Batches, Batch {
    private final ChunkCursor cursor;
    private final DuckDBReadableVector[] vectors;
    private long before;
    private int size;

    ChunkBatches(ChunkCursor cursor, int columns) {
        this.cursor = cursor;
        this.vectors = new DuckDBReadableVector[columns];
    }

    /** A typed value in the form that {@link Batch} gives it. */
    static String encode(String value, Type type) {
        return switch (type.kind()) {
            case TEXT, INTEGER, DECIMAL, DOUBLE -> value;
            case BOOLEAN -> value + "::bigint";
            case DATE -> "(" + value + " - date '1970-01-01')::bigint";
            case TIME, TIMESTAMP -> "epoch_us(" + value + ")";
        };
    }

    @Override
    public @Nullable Batch next() {
        DuckDBDataChunkReader chunk = cursor.next();
        if (chunk == null) {
            return null;
        }
        before += size;
        size = (int) chunk.rowCount();
        Arrays.setAll(vectors, chunk::vector);
        return this;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean isNull(int column, int row) {
        return column < vectors.length && vectors[column].isNull(row);
    }

    @Override
    public long getLong(int column, int row) {
        return column < vectors.length ? vectors[column].getLong(row) : before + row + 1;
    }

    @Override
    public double getDouble(int column, int row) {
        return vectors[column].getDouble(row);
    }

    @Override
    public BigDecimal getDecimal(int column, int row) {
        return vectors[column].getBigDecimal(row);
    }

    @Override
    public String getText(int column, int row) {
        return vectors[column].getString(row);
    }

    @Override
    public void close() {
        cursor.close();
    }
}
