package dev.loadstar.duckdb;

import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Rows as a table function. DuckDB's own threads each take a share of them, so reading and compressing run on every
 * core, where an appender would use one.
 */
final class IncomingRows implements DuckDBTableFunction<Object, Object, IncomingRows.Share>, AutoCloseable {
    /** How far one thread is in its batches. */
    static final class Share {
        private final @Nullable Batches batches;
        private @Nullable Batch batch;
        private int taken;

        Share(@Nullable Batches batches) {
            this.batches = batches;
        }
    }

    /**
     * A vector's memory, a private field of the driver. Its public setters take a lock for each cell, to mark it as not
     * NULL.
     *
     * <p>Loading a CSV file of 500,000 rows and 19 columns six times takes 6.8 s of CPU this way, 8.5 s with the
     * setters and 8.6 s with the appender, which also keeps to one thread (medians of three alternating runs, process
     * CPU time).
     */
    private static final VarHandle CELLS = memory("data");

    /** A bit for each row, which is set unless it is NULL. */
    private static final VarHandle VALIDITY = memory("validity");

    private final List<Column> columns;
    private final List<Batches> shares;
    private final Queue<Batches> untaken;
    private final LongConsumer progress;
    private volatile @Nullable RuntimeException failure;
    private long given;

    IncomingRows(List<Column> columns, Rows rows, LongConsumer progress) {
        this.columns = columns;
        this.progress = progress;
        shares = new ArrayList<>(rows.partitions(Runtime.getRuntime().availableProcessors()));
        untaken = new ConcurrentLinkedQueue<>(shares);
    }

    private static VarHandle memory(String field) {
        try {
            return MethodHandles.privateLookupIn(DuckDBWritableVector.class, MethodHandles.lookup())
                    .findVarHandle(DuckDBWritableVector.class, field, ByteBuffer.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("loadstar needs the version of duckdb_jdbc that it was built with", e);
        }
    }

    /** The columns in their own types. Times cross as numbers, which spares an object for each. */
    String select(String function) {
        return IntStream.range(0, columns.size())
                .mapToObj(i -> switch (columns.get(i).type().kind()) {
                    case DATE -> "date '1970-01-01' + c" + i + "::integer";
                    case TIME -> "make_timestamp(c" + i + ")::time";
                    case TIMESTAMP -> "make_timestamp(c" + i + ")";
                    case BOOLEAN -> "c" + i + " <> 0";
                    case TEXT, INTEGER, DECIMAL, DOUBLE -> "c" + i;
                })
                .collect(Collectors.joining(", ", "select ", " from " + function + "()"));
    }

    /** Throws what the source threw, since DuckDB passes on only its text. */
    void rethrowFailure() {
        RuntimeException thrown = failure;
        if (thrown != null) {
            throw thrown;
        }
    }

    @Override
    public Object bind(DuckDBTableFunctionBindInfo info) throws SQLException {
        for (int i = 0; i < columns.size(); i++) {
            Type type = columns.get(i).type();
            try (DuckDBLogicalType crossing = switch (type.kind()) {
                case TEXT -> DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
                case DOUBLE -> DuckDBLogicalType.of(DuckDBColumnType.DOUBLE);
                case DECIMAL -> DuckDBLogicalType.decimal(type.precision(), type.scale());
                case INTEGER, BOOLEAN, DATE, TIME, TIMESTAMP -> DuckDBLogicalType.of(DuckDBColumnType.BIGINT);
            }) {
                info.addResultColumn("c" + i, crossing);
            }
        }
        return this;
    }

    @Override
    public Object init(DuckDBTableFunctionInitInfo info) {
        info.setMaxThreads(shares.size());
        return this;
    }

    @Override
    public Share localInit(DuckDBTableFunctionInitInfo info) {
        return new Share(untaken.poll());
    }

    @Override
    public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter output) {
        Share share = info.getLocalInitData();
        try {
            if (share.batch == null || share.taken == share.batch.size()) {
                do {
                    share.batch = share.batches == null ? null : share.batches.next();
                } while (share.batch != null && share.batch.size() == 0);
                share.taken = 0;
            }
            Batch batch = share.batch;
            if (batch == null) {
                return 0;
            }
            int count = (int) Math.min(output.capacity(), batch.size() - share.taken);
            for (int column = 0; column < columns.size(); column++) {
                copy(batch, column, share.taken, count, output.vector(column));
            }
            share.taken += count;
            count(count);
            return count;
        } catch (RuntimeException e) {
            failure = e;
            throw e;
        }
    }

    private synchronized void count(int rows) {
        given += rows;
        progress.accept(given);
    }

    private void copy(Batch batch, int column, int first, int count, DuckDBWritableVector vector) {
        Type.Kind kind = columns.get(column).type().kind();
        if (kind == Type.Kind.TEXT) {
            @Nullable String[] texts = new String[count];
            for (int row = 0; row < count; row++) {
                texts[row] = batch.isNull(column, first + row) ? null : batch.getText(column, first + row);
            }
            vector.setStrings(0, texts);
            return;
        }
        ByteBuffer cells = (ByteBuffer) CELLS.get(vector);
        ByteBuffer validity = (ByteBuffer) VALIDITY.get(vector);
        for (int row = 0; row < count; row += Long.SIZE) {
            validity.putLong(row / Byte.SIZE, -1L);
        }
        for (int row = 0; row < count; row++) {
            if (batch.isNull(column, first + row)) {
                vector.setNull(row);
            } else if (kind == Type.Kind.DOUBLE) {
                cells.putDouble(row * Double.BYTES, batch.getDouble(column, first + row));
            } else if (kind == Type.Kind.DECIMAL) {
                vector.setBigDecimal(row, batch.getDecimal(column, first + row));
            } else {
                cells.putLong(row * Long.BYTES, batch.getLong(column, first + row));
            }
        }
    }

    /** DuckDB cannot unregister the function, so this drops its references to the rows. */
    @Override
    public void close() {
        untaken.clear();
        try {
            shares.forEach(Batches::close);
        } finally {
            shares.clear();
        }
    }
}
