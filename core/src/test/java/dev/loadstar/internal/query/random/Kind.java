package dev.loadstar.internal.query.random;

import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.type.Type;
import java.math.BigDecimal;

/** The types of the reference. It holds every number as a {@link BigDecimal} without trailing zeros, so equal values are equal objects. */
enum Kind {
    INTEGER(Type.INTEGER, "0", "1", "1", "2", "3", "-2", "5"),
    TEXT(Type.TEXT, "a", "A", "a ", "b", "", "é"),
    DECIMAL(Type.decimal(10, 2), "0.00", "1.00", "2.00", "0.10", "-1.25", "2.50", "10.01"),
    /** Quarters, whose sum is the same in any order. */
    DOUBLE(Type.DOUBLE, "0", "1", "0.25", "-1.5", "2.5"),
    BOOLEAN(Type.BOOLEAN, "true", "false"),
    DATE(Type.DATE, "2024-01-30", "2024-01-31", "2024-02-29", "2024-03-01", "2024-03-31", "2023-02-28"),
    TIME(Type.TIME, "00:00:00", "00:30:00", "01:30:00", "23:59:59.999999"),
    TIMESTAMP(
            Type.TIMESTAMP,
            "2024-01-31 10:00:00",
            "2024-02-29 10:00:00",
            "2024-02-29 10:00:00.000001",
            "2024-02-29 11:00:00",
            "2024-03-01 10:00:00",
            "2024-03-31 00:00:00"),
    /** Any double, such as an average. These are never added up. */
    QUOTIENT(Type.DOUBLE, "0.1", "1", "1.5");

    @SuppressWarnings("ImmutableEnumChecker") // A record of values.
    private final Type type;

    private final String samples;

    Kind(Type type, String... samples) {
        this.type = type;
        this.samples = String.join("|", samples);
    }

    Type type() {
        return type;
    }

    boolean isSummed() {
        return this == INTEGER || this == DECIMAL || this == DOUBLE;
    }

    /** A value as {@link Type} describes it. */
    Object sample(Dice dice) {
        return StrictText.parse(dice.pick(samples.split("\\|", -1)), type).orElseThrow();
    }

    Term literal(Dice dice) {
        Object value = sample(dice);
        String text = switch (this) {
            case INTEGER, DECIMAL, BOOLEAN -> value.toString();
            case DOUBLE, QUOTIENT -> value + "e0";
            case TEXT -> "'" + value + "'";
            case DATE, TIME, TIMESTAMP -> type + " '" + Values.format(value) + "'";
        };
        Object plain = plain(value);
        return new Term(text, this, row -> plain);
    }

    static Object plain(Object value) {
        if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros();
        }
        return value instanceof Number ? new BigDecimal(value.toString()).stripTrailingZeros() : value;
    }

    /** Of two values of one kind, neither of them NULL. */
    @SuppressWarnings("unchecked")
    static int compare(Object one, Object other) {
        return ((Comparable<Object>) one).compareTo(other);
    }
}
