package dev.loadstar.sources.table;

import dev.loadstar.type.Type;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A stream of rows as text: numbers with all their digits, dates and times as ISO 8601 has them. */
public interface Records extends AutoCloseable {
    /** The next row's cells, which may be more or fewer than the fields, or null after the last row. */
    @Nullable
    String @Nullable [] next();

    /**
     * A cell of the last row, if the file holds it as a real number, date or time of the family of {@code type}. No
     * pattern, date order or decimal mark applies to such a value.
     */
    default @Nullable String value(int field, Type type) {
        return null;
    }

    /** A cell of the last row with its type, if the format has types. */
    default @Nullable TypedCell typed(int field) {
        return null;
    }

    /** Why the last row is malformed, if it is for another reason than its number of cells. */
    default @Nullable String problem() {
        return null;
    }

    /** Where the last row is, for a message, if its number alone would not lead to it. */
    default Optional<String> place() {
        return Optional.empty();
    }

    @Override
    default void close() {}
}
