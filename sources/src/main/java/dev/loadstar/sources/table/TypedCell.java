package dev.loadstar.sources.table;

import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A cell of a format in which each cell has a type of its own.
 *
 * @param text what a person sees
 * @param value a number in plain or scientific notation, a date or time as ISO 8601 has it, or text with its padding
 */
public record TypedCell(Kind kind, String text, String value) {
    /** What the file says that a cell is. */
    public enum Kind {
        TEXT,
        BOOLEAN,
        NUMBER,
        /** A number that is stored in binary floating point. */
        DOUBLE,
        /** A number that is stored as a decimal, all of whose digits are meant. */
        DECIMAL,
        /** A number that is shown with leading zeros, such as a postal code. */
        CODE,
        DATE,
        TIME,
        TIMESTAMP
    }

    public static TypedCell text(String text) {
        return of(Kind.TEXT, text);
    }

    public static TypedCell of(Kind kind, String text) {
        return new TypedCell(kind, text, text);
    }

    /** Whether it is a finite number. */
    public boolean isNumber() {
        return (kind == Kind.NUMBER || kind == Kind.DOUBLE || kind == Kind.DECIMAL) && number().isPresent();
    }

    /** The value, if the cell already is a number, date or time as {@code type} asks. */
    @Nullable
    String valueAs(Type type) {
        return switch (kind) {
            case TEXT, BOOLEAN -> null;
            case NUMBER, DOUBLE, CODE -> type.isNumber() ? numberAs(type) : null;
            case DECIMAL -> type.isNumber() ? value : null;
            case DATE, TIMESTAMP -> type.hasDate() ? value : null;
            case TIME -> type.equals(Type.TIME) ? value : null;
        };
    }

    /** Drops the noise past the 15th digit of a printed double, but only where the type has no room for it. */
    private String numberAs(Type type) {
        if (type.equals(Type.DOUBLE) || value.length() <= DoubleDigits.EXACT.getPrecision()) {
            return value;
        }
        return number().filter(number -> number.scale() > type.scale() && DoubleDigits.canHold(number))
                .map(number -> number.round(DoubleDigits.EXACT))
                .filter(number -> number.scale() > type.scale()) // A digit that the type keeps is never rounded.
                .map(BigDecimal::toString)
                .orElse(value);
    }

    /** The number without trailing zeros, unless its exponent is beyond all use. */
    Optional<BigDecimal> number() {
        try {
            return Optional.of(new BigDecimal(value).stripTrailingZeros());
        } catch (NumberFormatException | ArithmeticException e) {
            return Optional.empty();
        }
    }
}
