package dev.loadstar.backend.mysql;

import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.render.PatternCasts;
import dev.loadstar.internal.expression.render.Renderer;
import dev.loadstar.internal.expression.render.RendererBase;
import dev.loadstar.type.Type;
import java.util.List;

/** Numbers. The server fails by itself where an integer or a double overflows, but clamps in a cast. */
interface MysqlNumbers extends Renderer, PatternCasts {
    /** The leading digits of the least number that rounds to an infinite double. */
    String INFINITE_DIGITS = "17976931348623158079";

    @Override
    default String arithmetic(Call call, String symbol, String left, String right) {
        boolean mayBeLeast = RendererBase.constant(call.arguments().get(1), Object.class)
                .orElse(Long.MIN_VALUE)
                .equals(Long.MIN_VALUE);
        if (symbol.equals("-") && call.type().equals(Type.INTEGER) && mayBeLeast) {
            // MariaDB misses the overflow of 0 minus the least integer. The complement overflows just when it should.
            return fill("(-1 - (-1 - {0} + {1}))", left, right);
        }
        return Renderer.super.arithmetic(call, symbol, left, right);
    }

    /** MariaDB sizes the text by its guess at the integer's width, which can leave out the sign. */
    @Override
    default String convert(Cast cast, String value) {
        return cast.operand().type().equals(Type.INTEGER) && cast.type().equals(Type.TEXT)
                ? format(value, Type.decimal(19, 0))
                : Renderer.super.convert(cast, value);
    }

    /** The negation of a constant would become a decimal rather than overflow. */
    @Override
    default String negate(String number, Type type) {
        return fill(type.equals(Type.INTEGER) ? "({0} * -1)" : "(- {0})", number);
    }

    /** Without the mode ERROR_FOR_DIVISION_BY_ZERO, the server gives NULL and no warning. */
    @Override
    default String nonZero(Call call, String divisor) {
        return divisor;
    }

    @Override
    default String checkedDouble(Call call, String result, List<String> factors) {
        return factors.isEmpty() ? result : Renderer.super.checkedDouble(call, result, factors);
    }

    /** SUM does not notice that it is infinite, but a product does. */
    @Override
    default String sumOfDoubles(String value, String over) {
        return fill("(sum({0}){1} * 1e0)", value, over);
    }

    @Override
    default String exactSum(String value, Type type, Type result, String over) {
        String sum = fill("sum({0}){1}", value, over);
        return result.equals(Type.DOUBLE) ? cast(sum, result) : checked(sum, result, "a sum");
    }

    /** Only a type whose precision was capped can be too small. */
    @Override
    default String decimalArithmetic(Call call, String symbol, String left, String right) {
        String result = fill("({0} {1} {2})", left, symbol, right);
        return call.type().precision() < Type.MAX_PRECISION
                ? cast(result, call.type())
                : checked(result, call.type(), "a decimal");
    }

    private String checked(String number, Type type, String what) {
        return fill(
                "case when not {0} then {1} else {2} end",
                fits(number, type), fail(what + " is out of the range of " + type, type), cast(number, type));
    }

    private String fits(String number, Type type) {
        return "(" + isInRange(number, type) + ")";
    }

    /** The server makes a decimal of a double's shortest digits, and rounds that half away from zero. */
    @Override
    default String decimalAsWritten(String number, Cast cast) {
        String rounded =
                fill("cast({0} as decimal(65,{1}))", number, cast.type().scale());
        return fill("case when {0} then {1} end", fits(rounded, cast.type()), cast(rounded, cast.type()));
    }

    /** The number is taken apart as 0.DIGITS times ten to the POWER, by which its size and its places are known. */
    @Override
    default String parseNumber(String text, Type type) {
        String mantissa = fill("substring_index(lower({0}), 'e', 1)", text);
        String figures = fill("regexp_replace({0}, '^[-+0.]+|[.]', '')", mantissa);
        String digits = fill("trim(trailing '0' from {0})", figures);
        String power = fill(
                "(length({0}) - length(substring_index(substring_index(concat({1}, '.'), '.', 2), '.', -1))"
                        + " + cast(substring_index(substring_index(concat(lower({2}), 'e0'), 'e', 2), 'e', -1) as signed))",
                figures, mantissa, text);
        String fits;
        String value;
        if (type.equals(Type.DOUBLE)) {
            fits = fill("({0}, {1}) < (309, '{2}')", power, digits, INFINITE_DIGITS);
            value = cast(text, type);
        } else {
            String negative = fill("{0} like '-%'", text);
            String number = fill("concat(if({0}, '-0.', '0.'), {1}, 'e', {2})", negative, digits, power);
            boolean integer = type.equals(Type.INTEGER);
            String size = integer
                    ? fill(
                            "({0}, {1}) <= (19, if({2}, '9223372036854775808', '9223372036854775807'))",
                            power, digits, negative)
                    : fill("{0} <= {1}", power, type.wholeDigits());
            fits = fill("{0} and length({1}) - {2} <= {3}", size, digits, power, type.scale());
            value = cast(integer ? cast(number, Type.decimal(19, 0)) : number, type);
        }
        return fill("case when {0} = '' then {1} when {2} then {3} end", digits, cast("0", type), fits, value);
    }
}
