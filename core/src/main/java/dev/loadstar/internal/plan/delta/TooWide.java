package dev.loadstar.internal.plan.delta;

import java.util.Optional;
import java.util.function.Supplier;

/** A change reaches most of a table, or its reach cannot be told. Whoever catches this redoes the table whole. */
public final class TooWide extends RuntimeException {
    public TooWide() {
        super(null, null, false, false);
    }

    /** What a search for a reach finds, unless that is too wide. */
    public static <T> Optional<T> unless(Supplier<T> search) {
        try {
            return Optional.of(search.get());
        } catch (TooWide e) {
            return Optional.empty();
        }
    }
}
