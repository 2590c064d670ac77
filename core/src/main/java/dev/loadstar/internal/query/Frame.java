package dev.loadstar.internal.query;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The rows of a partition that a window function sees. Each end is a distance from the current row, negative before it,
 * or is empty for the partition's own end.
 *
 * @param countsRows whether distances are in rows. Otherwise 0 takes in the row's ties, and any other distance is in the
 *     window's one key, which is then an ascending number that is never NULL
 */
public record Frame(boolean countsRows, Optional<BigDecimal> start, Optional<BigDecimal> end) {
    public static final Optional<BigDecimal> CURRENT = Optional.of(BigDecimal.ZERO);
    public static final Frame WHOLE = new Frame(true, Optional.empty(), Optional.empty());
    public static final Frame ROWS_SO_FAR = new Frame(true, Optional.empty(), CURRENT);

    /** SQL's default for a window that has an order. */
    public static final Frame SO_FAR = new Frame(false, Optional.empty(), CURRENT);

    public boolean isWhole() {
        return start.isEmpty() && end.isEmpty();
    }

    /** Whether it goes from the start of the partition to the current row. */
    public boolean isRunning() {
        return start.isEmpty() && end.equals(CURRENT);
    }

    public boolean measuresKey() {
        return !countsRows
                && Stream.of(start, end).flatMap(Optional::stream).anyMatch(distance -> distance.signum() != 0);
    }

    public boolean holdsCurrentRow() {
        return start.filter(distance -> distance.signum() > 0).isEmpty()
                && end.filter(distance -> distance.signum() < 0).isEmpty();
    }

    /** The same end, from the start of the partition. */
    public Frame fromFirst() {
        return new Frame(countsRows, Optional.empty(), end);
    }
}
