package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.base.Futures;
import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Reads and converts batches on a thread of its own, a few ahead of their use. */
final class ReadAhead implements AutoCloseable {
    private static final int AHEAD = 4;

    private final Batches batches;
    private final StoredValues stored;
    private final ExecutorService reader = Executors.newSingleThreadExecutor(Futures.daemons("loadstar-reader"));
    private final Deque<CompletableFuture<@Nullable Object @Nullable []>> coming = new ArrayDeque<>();
    private volatile boolean ended;

    ReadAhead(Batches batches, StoredValues stored) {
        this.batches = batches;
        this.stored = stored;
    }

    /** The next batch's values, row after row, or null after the last. */
    @Nullable
    Object @Nullable [] next() throws SQLException {
        while (coming.size() < AHEAD) {
            coming.add(CompletableFuture.supplyAsync(this::read, reader));
        }
        try {
            return Futures.join(coming.remove());
        } catch (CompletionException e) {
            if (e.getCause() instanceof SQLException refusal) {
                throw refusal;
            }
            throw e;
        }
    }

    private @Nullable Object @Nullable [] read() {
        try {
            Batch batch = ended ? null : batches.next();
            if (batch == null) {
                ended = true;
                return null;
            }
            return stored.of(batch);
        } catch (SQLException | RuntimeException e) {
            ended = true;
            throw new CompletionException(e);
        }
    }

    /** Waits for the reader, since the batches must not be closed under it. */
    @Override
    public void close() {
        ended = true;
        CompletableFuture.runAsync(reader::shutdown, reader).join();
        batches.close();
    }
}
