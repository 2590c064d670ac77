package dev.loadstar.sources.jdbc;

import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.type.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A database's column, and how its values are fetched.
 *
 * @param select what to ask for, with {@code %s} for the column
 * @param loose whether its values may not fit the field's type, so that they are parsed directly as the staged type
 */
record SourceColumn(Field field, String select, Getter getter, boolean loose) {
    /** The decimal places of a number whose declaration gives none, or more digits than a decimal has. */
    private static final int DEFAULT_SCALE = 9;

    /** Reads a value from the current row: text, a {@code Double}, an {@code Instant}, or a blob's bytes. */
    interface Getter {
        @Nullable
        Object get(ResultSet row, int index) throws SQLException;
    }

    /** A column whose text, as the driver gives it, is in the standard form of its type. */
    static SourceColumn of(String name, Type type) {
        return new SourceColumn(Field.of(name, type), "%s", ResultSet::getString, false);
    }

    static SourceColumn binary(String name) {
        Field field = new Field(name, Optional.empty(), Optional.of("it is binary"));
        return new SourceColumn(field, "null", ResultSet::getString, false);
    }

    /** An exact number, whose precision is 0 if it has none. */
    static SourceColumn decimal(String name, int precision, int scale) {
        int digits = Math.max(precision, scale);
        if (precision > 0 && scale >= 0 && digits <= Type.MAX_PRECISION) {
            return of(name, Type.decimal(digits, scale));
        }
        int places = precision > 0 && scale >= 0 ? Math.min(scale, DEFAULT_SCALE) : DEFAULT_SCALE;
        return of(name, Type.decimal(Type.MAX_PRECISION, places)).loosely();
    }

    /** An instant, which a session in UTC writes with {@code +00} or with no offset. */
    static SourceColumn instant(String name) {
        return of(name, Type.TIMESTAMP).readBy((row, index) -> {
            String text = row.getString(index);
            try {
                return text == null
                        ? null
                        : LocalDateTime.parse(text.replace("+00", "").replace(' ', 'T'))
                                .toInstant(ZoneOffset.UTC);
            } catch (DateTimeParseException e) {
                // Infinity and the like go on as they are, to be named as bad values.
                return text;
            }
        });
    }

    /** Reads a boolean as a word, however the engine writes it. */
    static SourceColumn bool(String name) {
        return of(name, Type.BOOLEAN).readBy((row, index) -> {
            boolean value = row.getBoolean(index);
            return row.wasNull() ? null : Boolean.toString(value);
        });
    }

    /** The field as its cells are to be read. Only text takes a pattern, or has its notation guessed. */
    Field fieldFor(Mapping mapping) {
        return loose ? Field.of(field.name(), mapping.format().isPresent() ? Type.TEXT : mapping.cellType()) : field;
    }

    SourceColumn selectedAs(String template) {
        return new SourceColumn(field, template, getter, loose);
    }

    SourceColumn readBy(Getter other) {
        return new SourceColumn(field, select, other, loose);
    }

    SourceColumn loosely() {
        return new SourceColumn(field, select, getter, true);
    }
}
