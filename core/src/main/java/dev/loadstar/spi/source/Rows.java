package dev.loadstar.spi.source;

import java.util.List;
import java.util.Optional;

/** Typed rows on their way to a loader, which takes them once, in one of these ways. */
public interface Rows {
    /** The rows in columnar batches. */
    Batches batches();

    /** The same rows in up to {@code most} streams, one a thread. They share one supply, so any may go unread. */
    default List<Batches> partitions(int most) {
        return List.of(batches());
    }

    /** The same rows as a query, for a loader whose engine can run it. Core passes it on unread. */
    default Optional<NativeQuery> nativeQuery() {
        return Optional.empty();
    }
}
