package dev.loadstar.sources.typing;

import dev.loadstar.spi.source.Batch;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Rows;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lets two threads take turns at rows whose batches stay valid, so that one parses while the other loads. */
record SharedRows(Rows rows) implements Rows {
    @Override
    public Batches batches() {
        return rows.batches();
    }

    @Override
    public List<Batches> partitions(int most) {
        Batches supply = batches();
        return Collections.nCopies(Math.min(most, 2), new Batches() {
            private boolean failed;
            private boolean closed;

            /** After a failure the other thread gets no rows, so that it cannot fail in another way. */
            @Override
            public synchronized @Nullable Batch next() {
                if (failed) {
                    return null;
                }
                failed = true;
                Batch batch = supply.next();
                failed = false;
                return batch;
            }

            @Override
            public synchronized void close() {
                if (!closed) {
                    closed = true;
                    supply.close();
                }
            }
        });
    }
}
