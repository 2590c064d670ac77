package dev.loadstar.sources.typing;

import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;

/** Numbers from text: digits, an optional point and an optional exponent, and never rounded to fit. */
public final class NumberParser {
    private static final Pattern NUMBER = Pattern.compile("[+-]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?");
    private static final int LONGEST = 2_000;
    private static final int SURELY_A_LONG = 18;

    private NumberParser() {}

    static Long integer(String text) throws BadValue {
        if (text.length() <= SURELY_A_LONG && isPlain(text, '.', 0)) {
            return Long.valueOf(text);
        }
        BigDecimal number = exact(text, Type.INTEGER);
        if (number.toBigInteger().bitLength() >= Long.SIZE) {
            throw tooLarge(Type.INTEGER);
        }
        return number.longValue();
    }

    static Double real(String text) throws BadValue {
        requireNumber(text, Type.DOUBLE);
        double number = Double.parseDouble(text);
        if (Double.isInfinite(number)) {
            throw tooLarge(Type.DOUBLE);
        }
        return number == 0 ? 0.0 : number;
    }

    /** The number at the scale of an integer or decimal type. */
    static BigDecimal exact(String text, Type type) throws BadValue {
        requireNumber(text, type);
        BigDecimal number;
        try {
            number = new BigDecimal(text);
            number = number.scale() > type.scale() ? number.stripTrailingZeros() : number;
        } catch (NumberFormatException | ArithmeticException e) {
            throw new BadValue("has an exponent beyond any " + type);
        }
        if (number.scale() > type.scale()) {
            throw new BadValue(
                    type.equals(Type.INTEGER)
                            ? "is not an integer"
                            : "has more than the " + Counts.of(type.scale(), "decimal place") + " of " + type);
        }
        if (number.signum() != 0 && (long) number.precision() - number.scale() > type.wholeDigits()) {
            throw tooLarge(type);
        }
        return number.setScale(type.scale(), RoundingMode.UNNECESSARY);
    }

    private static void requireNumber(String text, Type type) throws BadValue {
        if (text.length() > LONGEST
                || !(isPlain(text, '.', 1) || NUMBER.matcher(text).matches())) {
            throw new BadValue(type.equals(Type.INTEGER) ? "is not an integer" : "is not a number");
        }
    }

    /** Whether the text is digits with at most so many points, after an optional minus: far quicker than the pattern. */
    public static boolean isPlain(String text, char point, int mostPoints) {
        int digits = 0;
        int points = 0;
        for (int i = text.startsWith("-") ? 1 : 0; i < text.length(); i++) {
            char letter = text.charAt(i);
            if (letter >= '0' && letter <= '9') {
                digits++;
            } else if (letter != point || ++points > mostPoints) {
                return false;
            }
        }
        return digits > 0;
    }

    private static BadValue tooLarge(Type type) {
        return new BadValue("is too large for the type " + type);
    }
}
