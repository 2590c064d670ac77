package dev.loadstar.spi.source;

import java.util.Optional;

/** Typed rows on their way to a loader, which takes them once, in one of two ways. */
public interface Rows {
    /** The rows in columnar batches. */
    Batches batches();

    /** The same rows as a query, for a loader whose engine can run it. Core passes it on unread. */
    default Optional<NativeQuery> offer() {
        return Optional.empty();
    }
}
