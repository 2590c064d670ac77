package dev.loadstar.internal.base.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** Doubles as the decimal numbers that they are written as. */
public final class Doubles {
    private Doubles() {}

    /** The first of 15, 16 and 17 significant digits that read back as this double, which must be finite. */
    public static BigDecimal written(double number) {
        BigDecimal printed = BigDecimal.valueOf(number);
        if (printed.precision() <= 15) {
            return printed;
        }
        // Before Java 19, a double's own text can have more digits than it needs.
        BigDecimal exact = new BigDecimal(number);
        for (int digits = 15; ; digits++) {
            BigDecimal rounded = exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
            if (nearest(rounded) == number) {
                return rounded;
            }
        }
    }

    /** The nearest double, which {@code doubleValue} does not always give before Java 21. */
    public static double nearest(BigDecimal number) {
        return Double.parseDouble(number.toString());
    }
}
