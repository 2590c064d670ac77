package dev.loadstar.spi.source;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The rows of one source, in units that are read whole. Only {@link #units}, {@link #describe(Unit)} and {@link
 * #open(Unit, List, ReadMode)} must be implemented. Failures are {@code LoadstarException}s. Not thread-safe.
 */
public interface Source extends AutoCloseable {
    /**
     * The units there are now, in source order; none if a glob matches nothing. This opens no reader.
     *
     * @param known what earlier builds saw, oldest first: a unit whose stamp is the same keeps its content's fingerprint unread
     */
    List<Unit> units(List<Unit> known);

    /** Whether a unit is an earlier one with more appended. */
    default boolean continues(Unit unit, Unit earlier) {
        return false;
    }

    /** Whether a unit looks truncated: it is shorter than its earlier version and, unlike that, ends in mid-line. */
    default boolean isCutShort(Unit unit, Unit earlier) {
        return false;
    }

    /** Whether a unit has so few rows that they are better loaded together with those of others. */
    default boolean isSmall(Unit unit) {
        return false;
    }

    /** The unit's columns, in its own order and spelling. */
    List<Field> describe(Unit unit);

    /** The same, for a unit that has been staged before. */
    default List<Field> describe(Unit unit, StagedUnit previous) {
        return describe(unit);
    }

    /** What a read of these columns would give as its {@link Read#conventions}, where that can be known before it. */
    default Map<String, Convention.Use> conventions(Unit unit, List<Mapping> columns) {
        return Map.of();
    }

    /**
     * Does the slow part of the next {@link #open(Unit, List, ReadMode)} early, such as a fetch, holding no rows on the heap.
     * It runs on another thread, while other sources are staged. A failure waits for that {@code open}.
     */
    default Optional<Runnable> preparation(Unit unit, List<Mapping> columns) {
        return Optional.empty();
    }

    /** Starts to read a unit as the given columns. */
    Read open(Unit unit, List<Mapping> columns, ReadMode mode);

    /** The same, where the caller will discard rows before a mark. A source that can leave them out does. */
    default Read open(Unit unit, List<Mapping> columns, WatermarkBound since, ReadMode mode) {
        return open(unit, columns, mode);
    }

    /** Starts to read every key, to find deleted rows. The read that follows must not see an older state. */
    default Read openKeys(Unit unit, List<Mapping> key, ReadMode mode) {
        return open(unit, key, mode);
    }

    @Override
    void close();
}
