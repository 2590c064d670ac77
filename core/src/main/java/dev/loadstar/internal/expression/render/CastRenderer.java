package dev.loadstar.internal.expression.render;

import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.expression.Casts;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.List;

/** Conversions. Each is written to give NULL for a value that it cannot convert; a strict one then fails on that. */
public interface CastRenderer extends NumberRenderer, TextRenderer, DateRenderer {
    /** Text without spaces around it as a number, a date or a time, as {@link StrictText} reads it; else NULL. */
    String parse(String text, Cast cast);

    /** Text without spaces around it as {@link StrictText#instant} reads it; else NULL. */
    String instant(String text, ZoneId zone);

    /** A decimal, a date or a time as {@link Values#format} writes it. */
    String format(String value, Type type);

    /** A double as a decimal by way of its written digits, or NULL if it does not fit. */
    String decimalAsWritten(String number, Cast cast);

    /** A decimal from a whole double, below {@link #QUICK_UNITS}, that counts units of its last place. */
    default String decimalOfUnits(String units, Type type) {
        return cast(fill("{0} / {1}", units, powerOfTen(type.scale())), type);
    }

    /** The double nearest to an integer or a decimal. */
    default String toDouble(String number, Type from) {
        return cast(number, Type.DOUBLE);
    }

    default String convert(Cast cast, String value) {
        Type from = cast.operand().type();
        String converted = attempt(cast, value);
        return cast.mode() != Cast.Mode.STRICT || Casts.isTotal(from, cast.type())
                ? converted
                : orFail(
                        converted,
                        List.of(value),
                        "a value of type " + from + " cannot be cast to " + cast.type(),
                        cast.type());
    }

    private String attempt(Cast cast, String value) {
        Type from = cast.operand().type();
        Type to = cast.type();
        if (from.equals(Type.BOOLEAN)) {
            boolean words = to.equals(Type.TEXT);
            return fill(
                    "case {0} when true then {1} when false then {2} end",
                    value, literal(words ? "true" : 1L, to), literal(words ? "false" : 0L, to));
        }
        if (from.equals(Type.TEXT)) {
            return to.equals(Type.BOOLEAN) ? truth(trim(value, "' '")) : parse(trim(value, "' '"), cast);
        }
        return switch (to.kind()) {
            case TEXT -> from.equals(Type.INTEGER) ? cast(value, to) : format(value, from);
            case BOOLEAN -> fill("({0} <> 0)", value);
            case DOUBLE -> toDouble(value, from);
            case DATE, TIME, TIMESTAMP -> convertMoment(value, to);
            case INTEGER -> from.equals(Type.DOUBLE) ? doubleToInteger(value) : rescale(value, cast);
            case DECIMAL -> from.equals(Type.DOUBLE) ? doubleToDecimal(value, cast) : rescale(value, cast);
        };
    }

    private String truth(String text) {
        return fill(
                "case when lower({0}) in ('{1}') then true when lower({0}) in ('{2}') then false end",
                text, String.join("', '", StrictText.TRUE), String.join("', '", StrictText.FALSE));
    }

    private String doubleToInteger(String number) {
        return fill(
                "case when abs({0}) < {1} then {2} when {3} then {4} end",
                number,
                real(QUICK_UNITS),
                cast(units(number, 0), Type.INTEGER),
                fitsInteger(number),
                cast(
                        fill(
                                "{0} + {1}",
                                fill(Template.TOWARD_ZERO, number),
                                fill(
                                        Template.TOWARD_ZERO,
                                        fill("({0} - {1}) * 2", number, fill(Template.TOWARD_ZERO, number)))),
                        Type.INTEGER));
    }

    default String doubleToDecimal(String number, Cast cast) {
        Type type = cast.type();
        return fill(
                "case when abs({0}) < {1} then {2} when abs({0}) < {3} then {4} end",
                number,
                real(Math.min(quickLimit(type.scale()), greatest(type).doubleValue())),
                decimalOfUnits(units(number, type.scale()), type),
                powerOfTen(type.wholeDigits()),
                decimalAsWritten(number, cast));
    }

    /** From an integer or a decimal to another, rounding half away from zero. */
    default String rescale(String number, Cast cast) {
        Type from = cast.operand().type();
        Type to = cast.type();
        String converted = to.scale() < from.scale() ? roundExact(number, to) : cast(number, to);
        if (Casts.isTotal(from, to)) {
            return converted;
        }
        BigDecimal half = BigDecimal.valueOf(5, to.scale() + 1);
        BigDecimal least = within(least(to).subtract(half), from);
        BigDecimal greatest = within(greatest(to).add(half), from);
        return fill(
                "case when {0} between {1} and {2} then {3} end",
                number, exact(least, from), exact(greatest, from), converted);
    }

    /** A decimal in a type that has fewer places, and room for it. */
    default String roundExact(String number, Type to) {
        return cast(fill("round({0}, {1})", number, to.scale()), to);
    }

    /** The value of a type that is furthest from zero while nearer to it than a bound. */
    private static BigDecimal within(BigDecimal bound, Type type) {
        return bound.setScale(type.scale(), RoundingMode.UP)
                .subtract(BigDecimal.valueOf(bound.signum(), type.scale()))
                .min(greatest(type))
                .max(least(type));
    }

    private String exact(BigDecimal value, Type type) {
        return literal(type.equals(Type.INTEGER) ? (Object) value.longValueExact() : value, type);
    }

    /** An integer or a decimal with as many digits as a decimal can have. */
    default String widest(String number, Type type) {
        return cast(number, Type.decimal(Type.MAX_PRECISION, type.scale()));
    }

    /** Whether a number is in the range of an integer or a decimal type. It needs brackets to be an operand. */
    default String isInRange(String number, Type type) {
        return fill(
                "{0} between {1} and {2}",
                number, least(type).toPlainString(), greatest(type).toPlainString());
    }

    /** The greatest value of an integer or a decimal type. */
    static BigDecimal greatest(Type type) {
        return type.equals(Type.INTEGER)
                ? BigDecimal.valueOf(Long.MAX_VALUE)
                : new BigDecimal(BigInteger.TEN.pow(type.precision()).subtract(BigInteger.ONE), type.scale());
    }

    /** The least value of an integer or a decimal type. */
    static BigDecimal least(Type type) {
        return type.equals(Type.INTEGER)
                ? BigDecimal.valueOf(Long.MIN_VALUE)
                : greatest(type).negate();
    }
}
