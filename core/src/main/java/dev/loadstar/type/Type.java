package dev.loadstar.type;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column's type. Its values in Java are {@code String}, {@code Long}, {@code BigDecimal} (at the type's scale),
 * {@code Double}, {@code Boolean}, {@code LocalDate}, {@code LocalTime} and {@code LocalDateTime}. Years run from 1
 * to 9999, and times count microseconds.
 *
 * @param precision a decimal's digits in all, and 0 for the other kinds
 * @param scale a decimal's digits after the point, and 0 for the other kinds
 */
public record Type(Kind kind, int precision, int scale) {
    public static final int MAX_PRECISION = 38;
    public static final Type TEXT = new Type(Kind.TEXT, 0, 0);
    public static final Type INTEGER = new Type(Kind.INTEGER, 0, 0);
    public static final Type DOUBLE = new Type(Kind.DOUBLE, 0, 0);
    public static final Type BOOLEAN = new Type(Kind.BOOLEAN, 0, 0);
    public static final Type DATE = new Type(Kind.DATE, 0, 0);
    public static final Type TIME = new Type(Kind.TIME, 0, 0);
    public static final Type TIMESTAMP = new Type(Kind.TIMESTAMP, 0, 0);

    /** The names as the model writes them, for messages. */
    public static final List<String> NAMES =
            List.of("text", "integer", "decimal(p,s)", "double", "boolean", "date", "time", "timestamp");

    private static final Map<String, Type> UNSIZED = Stream.of(TEXT, INTEGER, DOUBLE, BOOLEAN, DATE, TIME, TIMESTAMP)
            .collect(Collectors.toUnmodifiableMap(Type::toString, type -> type));

    private static final int INTEGER_DIGITS = 19;
    private static final Pattern DECIMAL = Pattern.compile("decimal\\s*\\(\\s*(\\d{1,2})\\s*,\\s*(\\d{1,2})\\s*\\)");

    /** A type without its size. */
    public enum Kind {
        TEXT,
        INTEGER,
        DECIMAL,
        DOUBLE,
        BOOLEAN,
        DATE,
        TIME,
        TIMESTAMP
    }

    public static Type decimal(int precision, int scale) {
        if (!isDecimalSize(precision, scale)) {
            throw new IllegalArgumentException("no such type: decimal(" + precision + "," + scale + ")");
        }
        return new Type(Kind.DECIMAL, precision, scale);
    }

    /** Reads a type as {@link #toString} writes it, in any letter case. */
    public static Optional<Type> parse(String text) {
        String name = text.strip().toLowerCase(Locale.ROOT);

        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            int precision = Integer.parseInt(decimal.group(1));
            int scale = Integer.parseInt(decimal.group(2));
            return isDecimalSize(precision, scale) ? Optional.of(decimal(precision, scale)) : Optional.empty();
        }
        return Optional.ofNullable(UNSIZED.get(name));
    }

    private static boolean isDecimalSize(int precision, int scale) {
        return precision >= 1 && precision <= MAX_PRECISION && scale >= 0 && scale <= precision;
    }

    public boolean isNumber() {
        return kind == Kind.INTEGER || kind == Kind.DECIMAL || kind == Kind.DOUBLE;
    }

    /** Whether this is a date or a timestamp. */
    public boolean hasDate() {
        return kind == Kind.DATE || kind == Kind.TIMESTAMP;
    }

    /** The digits before the point that an integer or a decimal can have. */
    public int wholeDigits() {
        return kind == Kind.INTEGER ? INTEGER_DIGITS : precision - scale;
    }

    /** The narrowest type for the values of both, if they are of one family. */
    public Optional<Type> widen(Type other) {
        if (equals(other)) {
            return Optional.of(this);
        }
        if (hasDate() && other.hasDate()) {
            return Optional.of(TIMESTAMP);
        }
        if (!isNumber() || !other.isNumber()) {
            return Optional.empty();
        }
        if (kind == Kind.DOUBLE || other.kind == Kind.DOUBLE) {
            return Optional.of(DOUBLE);
        }
        int places = Math.max(scale, other.scale);
        int digits = Math.max(wholeDigits(), other.wholeDigits()) + places;
        return Optional.of(decimal(Math.min(MAX_PRECISION, digits), places));
    }

    @Override
    public String toString() {
        return kind == Kind.DECIMAL
                ? "decimal(" + precision + "," + scale + ")"
                : kind.name().toLowerCase(Locale.ROOT);
    }

    /** Written out because it is asked for every cell, and a record's own is slow until it is compiled. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Type type && kind == type.kind && precision == type.precision && scale == type.scale;
    }

    @Override
    public int hashCode() {
        return (kind.name().hashCode() * 31 + precision) * 31 + scale;
    }
}
