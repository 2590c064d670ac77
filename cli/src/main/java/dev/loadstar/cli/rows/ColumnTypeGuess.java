package dev.loadstar.cli.rows;

import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import org.jspecify.annotations.Nullable;

/** The type that holds every value of a column exactly. It is text where no other does, or there is no value. */
final class ColumnTypeGuess {
    private static final long LAST_EXACT_IN_A_DOUBLE = 1L << 53;

    private @Nullable Type type;
    private int wholeDigits;
    private int scale;
    private boolean fitsDouble = true;

    void add(Object value) {
        Type own = typeOf(value);
        type = type == null ? own : type.widen(own).orElse(Type.TEXT);
        if (value instanceof BigDecimal decimal) {
            wholeDigits = Math.max(wholeDigits, decimal.precision() - decimal.scale());
            scale = Math.max(scale, decimal.scale());
            fitsDouble = false;
        } else if (value instanceof Long whole) {
            wholeDigits = Math.max(wholeDigits, Type.INTEGER.wholeDigits());
            fitsDouble &= whole >= -LAST_EXACT_IN_A_DOUBLE && whole <= LAST_EXACT_IN_A_DOUBLE;
        }
    }

    Type type() {
        if (type == null || (type.equals(Type.DOUBLE) && !fitsDouble)) {
            return Type.TEXT;
        }
        if (type.kind() != Type.Kind.DECIMAL) {
            return type;
        }
        return wholeDigits + scale <= Type.MAX_PRECISION ? Type.decimal(Type.MAX_PRECISION, scale) : Type.TEXT;
    }

    private static Type typeOf(Object value) {
        if (value instanceof Long) {
            return Type.INTEGER;
        }
        if (value instanceof BigDecimal) {
            return Type.decimal(Type.MAX_PRECISION, 0);
        }
        if (value instanceof Double) {
            return Type.DOUBLE;
        }
        if (value instanceof Boolean) {
            return Type.BOOLEAN;
        }
        if (value instanceof LocalTime) {
            return Type.TIME;
        }
        if (value instanceof Temporal day && day.get(ChronoField.YEAR) >= 1 && day.get(ChronoField.YEAR) <= 9999) {
            return value instanceof LocalDate ? Type.DATE : Type.TIMESTAMP;
        }
        return Type.TEXT;
    }
}
