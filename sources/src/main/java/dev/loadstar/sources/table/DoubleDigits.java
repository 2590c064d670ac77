package dev.loadstar.sources.table;

import java.math.BigDecimal;
import java.math.MathContext;

/** Between doubles and the decimal numbers that people meant by them. */
public final class DoubleDigits {
    /** The digits that survive a trip from decimal to double and back. */
    public static final MathContext EXACT = new MathContext(15);

    private DoubleDigits() {}

    /** Whether it is a whole number below 2^53, such as a long id, all of whose digits are exact. */
    public static boolean isExactInteger(double number) {
        return number == Math.rint(number) && Math.abs(number) < 0x1p53;
    }

    /** The number without its binary noise: 0.1 + 0.2 gives 0.3. */
    public static BigDecimal significant(double number) {
        return isExactInteger(number) ? BigDecimal.valueOf((long) number) : new BigDecimal(number).round(EXACT);
    }

    /** Whether the nearest double has all of the number's digits. */
    static boolean canHold(BigDecimal number) {
        double nearest = number.doubleValue();
        MathContext digits = new MathContext(number.precision());
        return Double.isFinite(nearest)
                && number.precision() <= 17
                && new BigDecimal(nearest).round(digits).compareTo(number) == 0;
    }
}
