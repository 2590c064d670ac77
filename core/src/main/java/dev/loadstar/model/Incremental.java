package dev.loadstar.model;

import java.util.Optional;

/**
 * What a source's {@code incremental} says.
 *
 * @param repeats whether two files may have the same content
 */
public record Incremental(Kind kind, boolean repeats, Optional<Mark> mark) {
    static final Incremental NONE = new Incremental(Kind.NONE, false, Optional.empty());

    /** What accumulates in staging. */
    public enum Kind {
        NONE,
        FILES,
        WATERMARK,
        SNAPSHOTS
    }

    /** A watermark, whose lookback has a meaning only once the column's type is known. */
    public record Mark(Word column, Optional<Word> lookback, boolean followsDeletes) {}
}
