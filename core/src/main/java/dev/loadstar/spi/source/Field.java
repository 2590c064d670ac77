package dev.loadstar.spi.source;

import dev.loadstar.type.Type;
import java.util.Optional;

/**
 * A column as a source has it.
 *
 * @param type what it is read as unless the model declares otherwise, which for a text file is text; empty for a
 *     column that has no type of its own because it can hold only NULL
 * @param obstacle why its values cannot be staged, if so, as in "it is a list"
 */
public record Field(String name, Optional<Type> type, Optional<String> obstacle) {
    public static Field of(String name, Type type) {
        return new Field(name, Optional.of(type), Optional.empty());
    }
}
