package dev.loadstar.internal.engine;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One row of a small result. The typed getters are for columns that are never NULL. */
public record Row(List<@Nullable Object> values) {
    /** A count or a sum; over no rows, 0. */
    public long number(int column) {
        return values.get(column) instanceof Long number ? number : 0;
    }

    public String text(int column) {
        return (String) Objects.requireNonNull(values.get(column));
    }
}
