package dev.loadstar.spi.source;

import dev.loadstar.type.Column;
import java.util.Optional;

/**
 * How one staged column is filled from one unit.
 *
 * @param field the position in {@link Source#describe}, from 0; empty if the unit lacks the column, which is then NULL
 * @param format the {@code java.time} pattern that the model gives for it
 * @param used whether the model names the column anywhere
 */
public record Mapping(Column column, Optional<Integer> field, Optional<String> format, boolean used) {
    public Mapping(Column column, Optional<Integer> field, Optional<String> format) {
        this(column, field, format, true);
    }
}
