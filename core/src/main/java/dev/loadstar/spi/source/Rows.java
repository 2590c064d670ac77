package dev.loadstar.spi.source;

import java.util.List;
import java.util.Optional;

/** Typed rows on their way to a loader, which takes them once, in one of these ways. */
public interface Rows {
    /** The rows in columnar batches. */
    Batches batches();

    /** The same rows in one or more streams, each for a thread of its own. Any one of them, alone, would give them all. */
    default List<Batches> partitions(int most) {
        return List.of(batches());
    }

    /** The same rows as a query, for a loader whose engine can run it. Core passes it on unread. */
    default Optional<NativeQuery> nativeQuery() {
        return Optional.empty();
    }
}
