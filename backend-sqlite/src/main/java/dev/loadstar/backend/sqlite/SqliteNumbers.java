package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Casts;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.render.Renderer;
import dev.loadstar.type.Type;
import java.util.List;

/**
 * Numbers in SQLite, where an integer that overflows turns into a double, and a decimal is the nearest double. While
 * a decimal counts under 10^15 units of its last place, rounding to that place undoes the error of one operation;
 * beyond that, {@link SqliteFunctions} does the work.
 */
interface SqliteNumbers extends Renderer {
    /** Decimals of up to this many digits are summed as 64-bit counts of their last place. */
    int SUMMED_DIGITS = 12;

    @Override
    default String checkedInteger(String result) {
        return fill(
                "case when typeof({0}) = 'real' then {1} else {0} end", result, fail("integer overflow", Type.INTEGER));
    }

    @Override
    default String abs(String number, Type type) {
        return type.equals(Type.INTEGER)
                ? fill("case when {0} < 0 then {1} else {0} end", number, negate(number, type))
                : Renderer.super.abs(number, type);
    }

    @Override
    default String halfAwayFromZero(String value, String signed) {
        return fill("round({0})", value);
    }

    @Override
    default String decimalArithmetic(Call call, String symbol, String left, String right) {
        Type type = call.type();
        String quick = fill("(round(({0} {1} {2}) * {3}) / {3})", left, symbol, right, powerOfTen(type.scale()));
        if (type.precision() <= Casts.PORTABLE_DIGITS) {
            return quick;
        }
        String exact = fill("loadstar_decimal({0}, '{1}', {2}, '{3}')", left, symbol, right, type);
        if (type.scale() > EXACT_POWER) {
            return exact;
        }
        String size = symbol.equals("*") ? "abs({0} * {1})" : "abs({0} + 0.0) + abs({1} + 0.0)";
        return fill(
                "case when {0} >= {1} then {2} else {3} end",
                fill(size, left, right), powerOfTen(Casts.PORTABLE_DIGITS - type.scale()), exact, quick);
    }

    @Override
    default String compareIntegerWithDouble(String symbol, String integer, String number) {
        return fill("({0} {1} {2})", integer, symbol, number);
    }

    @Override
    default String compareExact(String symbol, String left, Type leftType, String right, Type rightType) {
        String quick = fill("({0} {1} {2})", left, symbol, right);
        if (!leftType.equals(Type.INTEGER) || rightType.wholeDigits() <= Casts.PORTABLE_DIGITS) {
            return quick;
        }
        return fill(
                "case when abs({2}) >= 1e15 then loadstar_compare({0}, {2}) {1} 0 else {3} end",
                left, symbol, right, quick);
    }

    @Override
    default String toDouble(String number, Type from) {
        return from.equals(Type.INTEGER) ? cast(number, Type.DOUBLE) : number;
    }

    @Override
    default String decimalAsWritten(String number, Cast cast) {
        return castInJava(number, cast);
    }

    @Override
    default String rescale(String number, Cast cast) {
        Type from = cast.operand().type();
        Type to = cast.type();
        if (from.equals(Type.INTEGER)) {
            String most = "9".repeat(Math.min(to.wholeDigits(), Casts.PORTABLE_DIGITS));
            return fill(
                    "case when {0} between -0{1} and 0{1} then cast({0} as real) when {0} is not null then {2} end",
                    number, most, castInJava(number, cast));
        }
        if (to.equals(Type.INTEGER)) {
            return fill(
                    "case when abs({0}) < {1} then cast({2} as integer) when {0} is not null then {3} end",
                    number, real(QUICK_UNITS), units(number, 0), castInJava(number, cast));
        }
        if (to.scale() < from.scale()) {
            return doubleToDecimal(number, cast);
        }
        return Casts.isTotal(from, to)
                ? number
                : fill("case when abs({0}) < {1} then {0} end", number, powerOfTen(to.wholeDigits()));
    }

    default String castInJava(String value, Cast cast) {
        return fill(
                "loadstar_cast({0}, '{1}', '{2}', '{3}')", value, cast.operand().type(), cast.type(), cast.mode());
    }

    /** A sum that passed infinity in both directions is NULL here. */
    @Override
    default String sumOfDoubles(String value, String over) {
        return fill(
                "case when abs(sum({0}){2}) < 9e999 then sum({0}){2} when count({0}){2} > 0 then {1} end",
                value, fail("a sum of doubles is out of range", Type.DOUBLE), over);
    }

    @Override
    default String exactSum(String value, Type type, Type result, String over) {
        if (type.equals(Type.INTEGER)) {
            // An average is in range whatever the sum, so its halves are summed apart.
            return result.equals(Type.INTEGER)
                    ? fill("sum({0}){1}", value, over)
                    : fill(
                            "((sum({0} >> 32){2} + ({1} >> 32)) * 4294967296.0 + ({1} & 4294967295))",
                            value, fill("sum({0} & 4294967295){1}", value, over), over);
        }
        String unit = powerOfTen(type.scale());
        String small = fill("sum(cast(round({0} * {1}) as integer))", value, unit);
        String large = "null";
        if (type.precision() > SUMMED_DIGITS) {
            String limit = type.scale() > EXACT_POWER ? "0" : powerOfTen(SUMMED_DIGITS - type.scale());
            small = fill("{0} filter (where abs({1}) < {2})", small, value, limit);
            String onlyLarge = fill(" filter (where abs({0}) >= {1})", value, limit);
            large = over.isEmpty()
                    ? fill("loadstar_sum({0}){1}", value, onlyLarge)
                    : sumInParts(value, type, onlyLarge + over);
        }
        return fill(
                "case when {1} is not null then loadstar_total(coalesce({0}, 0), {3}, {1}, '{4}')"
                        + " when abs({0}) >= 1e15 then loadstar_total({0}, {3}, '0', '{4}') else {0} / {2} end",
                small + over, large, unit, type.scale(), result);
    }

    /** A window has only SQLite's own sum, so each decimal's digits are summed in parts that it can hold. */
    private String sumInParts(String value, Type type, String clauses) {
        List<String> sums = Lists.generate(
                SqliteFunctions.PARTS,
                part -> fill("sum(loadstar_part({0}, {1}, {2})){3}", value, type.scale(), part, clauses));
        return fill("loadstar_of_parts({0}, {1})", type.scale(), String.join(", ", sums));
    }
}
