package dev.loadstar.spi.source;

import java.util.List;
import java.util.Map;

/** A source's rows, in units that are read whole. Failures are {@code LoadstarException}s. Not thread-safe. */
public interface Source extends AutoCloseable {
    /**
     * The units there are now, in source order; none if a glob matches nothing. This opens no reader.
     *
     * @param known what earlier builds saw, oldest first: a unit whose stamp is the same keeps its content's fingerprint unread
     */
    List<Unit> units(List<Unit> known);

    /** Whether a unit begins with the whole of an earlier one. */
    default boolean continues(Unit unit, Unit earlier) {
        return false;
    }

    /** Whether a unit is text that ends in mid-line, where its earlier version was longer and ended with a line end. */
    default boolean isCutShort(Unit unit, Unit earlier) {
        return false;
    }

    /** The unit's columns, in its own order and spelling. */
    List<Field> describe(Unit unit);

    /** The same, for a unit that has been staged before. */
    default List<Field> describe(Unit unit, StagedUnit earlier) {
        return describe(unit);
    }

    /** What a read of these columns would give as its {@link Read#conventions}, where that can be known before it. */
    default Map<String, Convention.Use> conventions(Unit unit, List<Mapping> columns) {
        return Map.of();
    }

    /** Starts to read a unit as the given columns. */
    Read open(Unit unit, List<Mapping> columns, ReadMode pace);

    /** The same, where the caller will discard rows before a mark. A source that can leave them out does. */
    default Read open(Unit unit, List<Mapping> columns, WatermarkBound since, ReadMode pace) {
        return open(unit, columns, pace);
    }

    /** Starts to read the key of every row. A read of whole rows follows, which must be of no older state. */
    default Read openKeys(Unit unit, List<Mapping> key, ReadMode pace) {
        return open(unit, key, pace);
    }

    @Override
    void close();
}
