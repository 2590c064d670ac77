package dev.loadstar.sources.table;

import java.math.BigDecimal;
import java.math.MathContext;

/** Between doubles and the decimal numbers that people meant by them. */
public final class DoubleDigits {
    /** The digits that survive a trip from decimal to double and back. */
    public static final MathContext EXACT = new MathContext(15);

    private static final double MILLION = 1e6;

    private DoubleDigits() {}

    /** Whether it is a whole number below 2^53, such as a long id, all of whose digits are exact. */
    public static boolean isExactInteger(double number) {
        return number == Math.rint(number) && Math.abs(number) < 0x1p53;
    }

    /** The number without its binary noise: 0.1 + 0.2 gives 0.3. */
    public static BigDecimal significant(double number) {
        if (isExactInteger(number)) {
            return BigDecimal.valueOf((long) number);
        }
        return isShort(number)
                ? BigDecimal.valueOf(Math.round(number * MILLION), 6)
                : new BigDecimal(number).round(EXACT);
    }

    /** Whether it is the nearest double to a number of at most nine digits before the point and six after it, as most are. */
    public static boolean isShort(double number) {
        return Math.abs(number) < 1e9 && (double) Math.round(number * MILLION) / MILLION == number;
    }

    /** Whether the nearest double has all of the number's digits. */
    static boolean canHold(BigDecimal number) {
        if (number.precision() <= EXACT.getPrecision() && Math.abs((long) number.scale()) < 100) {
            return true;
        }
        double nearest = number.doubleValue();
        MathContext digits = new MathContext(number.precision());
        return Double.isFinite(nearest)
                && number.precision() <= 17
                && new BigDecimal(nearest).round(digits).compareTo(number) == 0;
    }
}
