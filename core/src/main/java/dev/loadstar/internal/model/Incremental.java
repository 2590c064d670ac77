package dev.loadstar.internal.model;

import dev.loadstar.model.Word;
import java.util.Optional;

/**
 * What a source's {@code incremental} says.
 *
 * @param repeats whether two files may have the same content
 */
public record Incremental(Kind kind, boolean repeats, Optional<Mark> mark) {
    public static final Incremental NONE = new Incremental(Kind.NONE, false, Optional.empty());

    /** What accumulates in staging. */
    public enum Kind {
        NONE,
        FILES,
        DELIVERIES,
        WATERMARK,
        SNAPSHOTS
    }

    /** Whether the rows of a file that is gone stay. */
    public boolean keepsFiles() {
        return kind == Kind.FILES || kind == Kind.DELIVERIES;
    }

    /** A watermark, whose lookback has a meaning only once the column's type is known. */
    public record Mark(Word column, Optional<Word> lookback, boolean followsDeletes) {}
}
