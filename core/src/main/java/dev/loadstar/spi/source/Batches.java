package dev.loadstar.spi.source;

import org.jspecify.annotations.Nullable;

/** A stream of batches, so that no table is ever held whole. */
public interface Batches extends AutoCloseable {
    /** The next batch, or null after the last. A batch is valid until the next call. */
    @Nullable
    Batch next();

    @Override
    void close();
}
