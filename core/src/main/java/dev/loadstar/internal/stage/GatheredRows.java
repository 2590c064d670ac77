package dev.loadstar.internal.stage;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.spi.source.ValueBatch;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds the rows of small units until there are enough for a load, since an engine takes milliseconds to start one. Each
 * row carries its own batch.
 */
final class GatheredRows {
    /** The engine did not take the rows, of which the first came from {@code unit}. */
    static final class Refused extends RuntimeException {
        final transient Unit unit;
        final LoadstarException failure;

        Refused(Unit unit, LoadstarException failure) {
            super(failure);
            this.unit = unit;
            this.failure = failure;
        }
    }

    /** Roughly what the rows may take of the heap. */
    private static final long MOST_BYTES = 16 << 20;

    private static final int BYTES_OF_A_CELL = 40;

    private final Session session;
    private final String table;
    private final List<@Nullable Object[]> held = new ArrayList<>();
    private List<Column> columns = List.of();
    private @Nullable Unit first;
    private long bytes;

    GatheredRows(Session session, String table) {
        this.session = session;
        this.table = table;
    }

    /** Takes a unit's rows, and returns their number. */
    long add(Unit unit, long id, List<Column> given, Rows rows) {
        if (!given.equals(columns)) {
            flush();
            columns = given;
        }
        long count = 0;
        try (Batches batches = rows.batches()) {
            for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
                first = first == null ? unit : first;
                for (int row = 0; row < batch.size(); row++) {
                    hold(batch, row, id);
                }
                count += batch.size();
                if (bytes > MOST_BYTES) {
                    flush();
                }
            }
        }
        return count;
    }

    private void hold(Batch batch, int row, Long id) {
        @Nullable Object[] cells = new Object[columns.size() + 1];
        for (int column = 0; column < columns.size(); column++) {
            cells[column] =
                    ValueBatch.copyOf(batch, column, row, columns.get(column).type());
            bytes += BYTES_OF_A_CELL + (cells[column] instanceof String text ? 2L * text.length() : 0);
        }
        cells[columns.size()] = id;
        held.add(cells);
    }

    /** Does the work and loads the rest, even after bad data: if the engine refuses an earlier row, that comes first. */
    <T> T flushedAfter(Supplier<T> work) {
        T result;
        try {
            result = work.get();
        } catch (LoadstarException e) {
            if (e.fault() == Fault.DATA) {
                flush();
            }
            throw e;
        }
        flush();
        return result;
    }

    /** Loads what is held. */
    void flush() {
        Unit from = first;
        if (from == null) {
            return;
        }
        try {
            session.load(
                    table,
                    Lists.concat(columns, List.of(Table.BATCH)),
                    List.of(),
                    ValueBatch.rowsOf(held),
                    count -> Cancellation.check());
        } catch (StatementFailure | Loader.Refusal e) {
            throw new Refused(from, e);
        }
        held.clear();
        first = null;
        bytes = 0;
    }
}
