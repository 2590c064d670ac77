package dev.loadstar.internal.expression.render;

import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** Arithmetic, rounding and comparison. */
public interface NumberRenderer extends RendererBase {
    /** Below this many units of the last place kept, a double is rounded by arithmetic alone. */
    double QUICK_UNITS = 1e14;

    /** The greatest power of ten that a double holds exactly. */
    int EXACT_POWER = 22;

    /** Up to this exponent, a whole power that is written as one is a product, whose last digit is the same everywhere. */
    int MOST_FACTORS = 8;

    default String roundAsWritten(String number, int places) {
        return fill(Template.ROUND_AS_WRITTEN, number, places);
    }

    /** Addition, subtraction or multiplication, by its symbol. */
    default String arithmetic(Call call, String symbol, String left, String right) {
        String result = fill("({0} {1} {2})", left, symbol, right);
        if (call.type().equals(Type.INTEGER)) {
            return checkedInteger(result);
        }
        if (call.type().equals(Type.DOUBLE)) {
            return checkedDouble(call, result, symbol.equals("*") ? List.of(left, right) : List.of());
        }
        return decimalArithmetic(call, symbol, left, right);
    }

    default String decimalArithmetic(Call call, String symbol, String left, String right) {
        return cast(fill("({0} {1} {2})", left, symbol, right), call.type());
    }

    /** The result of an operation on integers, failing if it overflowed. */
    default String checkedInteger(String result) {
        return result;
    }

    /** The result of an operation on doubles, failing if it is infinite, or zero although no factor is. */
    default String checkedDouble(Call call, String result, List<String> factors) {
        if (!Expressions.canFail(call)) {
            return result;
        }
        String vanished =
                factors.stream().map(factor -> " and " + factor + " <> 0").collect(Collectors.joining());
        return fill(
                "case when {1}{2} then {3} else {0} end",
                result,
                fill(Template.IS_INFINITE, result),
                factors.isEmpty() ? "" : fill(" or ({0} = 0{1})", result, vanished),
                fail("a double is out of range", Type.DOUBLE));
    }

    default String divide(Call call, String dividend, String divisor) {
        return checkedDouble(call, fill("({0} / {1})", dividend, nonZero(call, divisor)), List.of(dividend));
    }

    default String divideWhole(Call call, String dividend, String divisor) {
        String result = fill(Template.INTEGER_DIVISION, dividend, nonZero(call, divisor));
        return Expressions.canFail(call) ? checkedInteger(result) : result;
    }

    default String remainder(Call call, String dividend, String divisor) {
        return fill("({0} % {1})", dividend, nonZero(call, divisor));
    }

    default String power(Call call, String base, String exponent) {
        double written =
                RendererBase.constant(call.arguments().get(1), Double.class).orElse(0.0);
        String result = written >= 1 && written <= MOST_FACTORS && written == Math.rint(written)
                ? "(" + String.join(" * ", Collections.nCopies((int) written, base)) + ")"
                : fill(
                        Template.POWER,
                        fill(
                                "case when {0} > 0 or ({0} = 0 and {1} >= 0) or ({0} < 0 and {1} = floor({1})) then {0} end",
                                base, exponent),
                        exponent);
        return share(List.of(result), Type.DOUBLE, shared -> checkedDouble(call, shared.get(0), List.of(base)));
    }

    /** A call's divisor, or NULL in place of zero. */
    default String nonZero(Call call, String divisor) {
        boolean known = RendererBase.constant(call.arguments().get(1), Number.class)
                .filter(number -> number.doubleValue() != 0)
                .isPresent();
        return known ? divisor : fill(Template.NULLIF, divisor, "0");
    }

    default String negate(String number, Type type) {
        String result = fill("(- {0})", number);
        return type.equals(Type.INTEGER) ? checkedInteger(result) : result;
    }

    default String abs(String number, Type type) {
        return fill("abs({0})", number);
    }

    /** {@code floor} or {@code ceil}, by name. */
    default String whole(String function, String number, Type result) {
        return cast(fill("{0}({1})", function, number), result);
    }

    default String round(String number, int places) {
        return fill(
                "case when abs({0}) < {1} then {2} / {3} when abs({0}) < {4} then {5} else {0} end",
                number,
                real(quickLimit(places)),
                units(number, places),
                powerOfTen(places),
                powerOfTen(17 - places),
                roundAsWritten(number, places));
    }

    /** The size below which {@link #units} holds. */
    default double quickLimit(int places) {
        return places > EXACT_POWER ? 0 : QUICK_UNITS / Double.parseDouble("1e" + places);
    }

    /**
     * A double as a whole number of units of a decimal place. The double 1.005 lies just under 1.005, so it is first
     * moved out by more than that error and by less than a fifteenth digit: each number of up to 15 digits then
     * rounds as it is written.
     */
    default String units(String number, int places) {
        String scaled = places == 0 ? number : fill("{0} * {1}", number, powerOfTen(places));
        return halfAwayFromZero(fill("{0} * {1}", scaled, real(1 + 0x1p-51)), number);
    }

    /** The whole double nearest to a value, which has the sign of {@code signed}. */
    default String halfAwayFromZero(String value, String signed) {
        return fill(Template.TOWARD_ZERO, fill("{0} + sign({1}) * {2}", value, signed, real(0.5)));
    }

    default String powerOfTen(int exponent) {
        return real(Double.parseDouble("1e" + exponent));
    }

    /** A comparison by its symbol, of the types that {@link Operator#EQUAL} allows. */
    default String compare(String symbol, String left, Type leftType, String right, Type rightType) {
        if (leftType.equals(rightType)) {
            return fill("({0} {1} {2})", left, symbol, right);
        }
        if (leftType.equals(Type.DOUBLE) || (!rightType.equals(Type.DOUBLE) && isFiner(leftType, rightType))) {
            String mirrored = symbol.equals("<>")
                    ? symbol
                    : symbol.startsWith("<") ? symbol.replace('<', '>') : symbol.replace('>', '<');
            return compare(mirrored, right, rightType, left, leftType);
        }
        return rightType.equals(Type.DOUBLE)
                ? compareIntegerWithDouble(symbol, left, right)
                : compareExact(symbol, left, leftType, right, rightType);
    }

    private static boolean isFiner(Type left, Type right) {
        return left.scale() > right.scale() || right.equals(Type.INTEGER);
    }

    /** Many integers above 2^53 share one double, so a tie between doubles is settled between integers. */
    default String compareIntegerWithDouble(String symbol, String integer, String number) {
        return fill(
                "case when {3} = {2} then case when {4} then {1} {0} {5} else 0 {0} 1 end else {3} {0} {2} end",
                symbol, integer, number, cast(integer, Type.DOUBLE), fitsInteger(number), cast(number, Type.INTEGER));
    }

    default String fitsInteger(String number) {
        return fill("({0} >= {1} and {0} < {2})", number, real(-0x1p63), real(0x1p63));
    }

    /** Compares an integer or a decimal with a decimal that has at least as many places. */
    default String compareExact(String symbol, String left, Type leftType, String right, Type rightType) {
        return fill("({0} {1} {2})", left, symbol, right);
    }

    /**
     * {@link #compareExact} for an engine that first brings both sides to one type. Where no decimal has the
     * values of both sides, one that does not fit the other's type is the further from 0.
     */
    default String compareInOneType(String symbol, String left, Type leftType, String right, Type rightType) {
        Type common = leftType.widen(rightType).orElseThrow();
        if (common.wholeDigits() >= leftType.wholeDigits()) {
            return fill("({0} {1} {2})", cast(left, common), symbol, cast(right, common));
        }
        return fill(
                "coalesce(try_cast({0} as {3}) {1} {2}, case when {2} is not null then sign({0}) {1} 0 end)",
                left, symbol, right, typeName(common));
    }

    /** A double's written digits: the first of 15, 16 and 17 that read back as the same double. */
    default String shortestDigits(String number) {
        return fill(
                "case when {3} = {0} then {1} when {4} = {0} then {2} else {5} end",
                number,
                scientific(number, 15),
                scientific(number, 16),
                cast(scientific(number, 15), Type.DOUBLE),
                cast(scientific(number, 16), Type.DOUBLE),
                scientific(number, 17));
    }

    private String scientific(String number, int digits) {
        return fill(Template.SCIENTIFIC, number, digits - 1, "9".repeat(digits - 1));
    }
}
