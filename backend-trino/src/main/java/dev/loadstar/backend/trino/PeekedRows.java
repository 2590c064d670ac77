package dev.loadstar.backend.trino;

import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.spi.source.ValueBatch;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Rows whose first few have been read, to see whether those are all. They still give every row. */
final class PeekedRows implements Rows, AutoCloseable {
    /** Up to here an INSERT is about as quick as files are, and needs no DuckDB. */
    private static final int FEW_ROWS = 1000;

    private static final int FEW_VALUES = 5000;
    private static final int FEW_CHARACTERS = 200_000;

    private final List<Column> columns;
    private final List<Batches> shares;
    /** A copy, since a source's batch lasts only until its next. */
    private final ValueBatch held = new ValueBatch(new ArrayList<>());

    private long characters;
    private boolean ended;

    PeekedRows(List<Column> columns, Rows rows) {
        this.columns = columns;
        shares = rows.partitions(Runtime.getRuntime().availableProcessors());
    }

    /** Reads the start, once, to see whether the rows are few. */
    boolean areFew() {
        while (held.size() <= FEW_ROWS && held.size() * columns.size() <= FEW_VALUES && characters <= FEW_CHARACTERS) {
            Batch batch = shares.get(0).next();
            if (batch == null) {
                ended = true;
                return true;
            }
            for (int row = 0; row < batch.size(); row++) {
                hold(batch, row);
            }
        }
        return false;
    }

    private void hold(Batch batch, int row) {
        @Nullable Object[] cells = new Object[columns.size()];
        for (int column = 0; column < cells.length; column++) {
            cells[column] =
                    ValueBatch.copyOf(batch, column, row, columns.get(column).type());
            characters += cells[column] instanceof String text ? text.length() : 0;
        }
        held.rows().add(cells);
    }

    @Override
    public Batches batches() {
        return partitions(1).get(0);
    }

    @Override
    public List<Batches> partitions(int most) {
        AtomicBoolean given = new AtomicBoolean();
        return shares.stream()
                .limit(most)
                .<Batches>map(share -> new Batches() {
                    @Override
                    public @Nullable Batch next() {
                        if (!given.getAndSet(true)) {
                            return held;
                        }
                        return ended ? null : share.next();
                    }

                    @Override
                    public void close() {}
                })
                .toList();
    }

    @Override
    public void close() {
        shares.forEach(Batches::close);
    }
}
