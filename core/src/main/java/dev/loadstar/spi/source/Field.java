package dev.loadstar.spi.source;

import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;

/**
 * A column as a source has it, before the model declares anything.
 *
 * @param type what it is read as unless the model declares otherwise, which for a text file is text; empty for a
 *     column that has no type of its own because it can hold only NULL
 * @param obstacle why its values cannot be staged, if so, as in "it is a list"
 * @param parents the flattened names of the objects that it is nested in, outermost first
 * @param holdsArrays whether some of its values are arrays as JSON text, with all that is nested in them
 * @param absentFrom the parts of the unit, such as sheets, that lack it, as messages call them
 */
public record Field(
        String name,
        Optional<Type> type,
        Optional<String> obstacle,
        List<String> parents,
        boolean holdsArrays,
        List<String> absentFrom) {
    /** A column that all of its unit has. */
    public Field(
            String name, Optional<Type> type, Optional<String> obstacle, List<String> parents, boolean holdsArrays) {
        this(name, type, obstacle, parents, holdsArrays, List.of());
    }

    /** A column that is not nested and holds no arrays. */
    public Field(String name, Optional<Type> type, Optional<String> obstacle) {
        this(name, type, obstacle, List.of(), false);
    }

    public Field nested(List<String> within, boolean arrays) {
        return new Field(name, type, obstacle, within, arrays);
    }

    public static Field untyped(String name) {
        return new Field(name, Optional.empty(), Optional.empty());
    }

    public static Field of(String name, Type type) {
        return new Field(name, Optional.of(type), Optional.empty());
    }
}
