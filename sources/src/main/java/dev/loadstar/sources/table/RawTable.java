package dev.loadstar.sources.table;

import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.type.Type;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A source's rows before any value is parsed. */
public interface RawTable {
    List<Field> fields();

    /** Whether the format has nothing but text, so that spaces around a cell are padding and an empty cell is NULL. */
    default boolean isPlainText() {
        return false;
    }

    /** Whether each cell has its own type, as in JSON. It is read as text unless {@link Records#value} has it. */
    default boolean hasTypedCells() {
        return false;
    }

    /** False if it is known that no cell of a field needs a notation to be read as that type, which spares a pass. */
    default boolean mayNeedNotation(int field, Type type) {
        return true;
    }

    /** Whether it is known to have enough rows to keep two threads of a loader busy. */
    default boolean isLarge() {
        return false;
    }

    /** What separates the cells, if the table is delimited text. It hints at the decimal mark. */
    default Optional<String> delimiter() {
        return Optional.empty();
    }

    /** The rows by a faster way than {@link #records}, if the format has one that suits this file and these columns. */
    default Optional<FastRows> fastRows(List<Mapping> columns, ZoneId zone) {
        return Optional.empty();
    }

    /** Warnings about lines that were left out or may not be data. They are complete once the rows have been read. */
    default List<String> warnings() {
        return List.of();
    }

    /** A sentence on the option that would read this bad row, if one would. */
    default Optional<String> remedy(@Nullable String[] cells) {
        return Optional.empty();
    }

    /** The rows one by one, malformed ones too. Cells at other positions than {@code wanted} may be left NULL. */
    Records records(Set<Integer> wanted);
}
