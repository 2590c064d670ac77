package dev.loadstar.spi.source;

import java.util.List;
import java.util.Optional;

/**
 * A unit as it was last staged, for a source that can only learn its columns from its rows.
 *
 * @param unit the unit as it was last staged
 * @param fields the columns that it had
 * @param typed the names of the columns whose type the model declares, so that their values decide nothing
 * @param accumulates whether the staged rows stay, so that a column's type must go on holding them
 * @param since what the coming read is expected to ask for, by a position in {@code fields}. It may yet ask for more.
 */
public record StagedUnit(
        Unit unit, List<Field> fields, List<String> typed, boolean accumulates, Optional<WatermarkBound> since) {}
