package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.value.StrictText;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.Optional;

/** Makes literals, and moves them between types without changing their value. */
final class Literals {
    /** A written {@code null}, which takes the type of what is beside it. */
    static final Literal NULL = new Literal(null, Type.TEXT);

    private Literals() {}

    static Literal integer(long value) {
        return new Literal(value, Type.INTEGER);
    }

    static Literal text(String value) {
        return new Literal(value, Type.TEXT);
    }

    /** A double if it has an exponent, else an integer if it can be, else a decimal of just its size. */
    static Literal number(String text, int offset) {
        boolean hasExponent = text.contains("e") || text.contains("E");
        Object value = StrictText.parse(text, Type.DOUBLE)
                .orElseThrow(() -> new ExpressionMistake(
                        offset, "This number is out of range. Keep it between 1e-308 and 1e308 in size."));
        if (hasExponent) {
            return new Literal(value, Type.DOUBLE);
        }
        BigDecimal number = new BigDecimal(text);
        if (!text.contains(".") && number.toBigInteger().bitLength() < Long.SIZE) {
            return integer(number.longValueExact());
        }
        if (Math.max(number.precision(), number.scale()) > Type.MAX_PRECISION) {
            throw new ExpressionMistake(
                    offset, "A decimal has at most 38 digits. Shorten this one, or end it in e0 to make it a double.");
        }
        return decimal(number);
    }

    static Literal decimal(BigDecimal number) {
        return new Literal(number, Type.decimal(Math.max(number.precision(), number.scale()), number.scale()));
    }

    /** What follows the word {@code decimal}. */
    static Literal decimal(String text, int offset) {
        if (!text.matches("[+-]?+(?:[0-9]++[.]?+[0-9]*+|[.][0-9]++)")) {
            throw new ExpressionMistake(offset, Values.show(text) + " is not a decimal. Write one like '0.06'.");
        }
        return number(text.contains(".") ? text : text + ".", offset);
    }

    static Literal moment(String text, Type type, int offset) {
        String form =
                type.equals(Type.DATE) ? "2024-01-31" : type.equals(Type.TIME) ? "23:59:00" : "2024-01-31 23:59:00";
        Object value = StrictText.parse(text, type)
                .orElseThrow(() -> new ExpressionMistake(
                        offset, Values.show(text) + " is not a " + type + ". Write one like '" + form + "'."));
        return new Literal(value, type);
    }

    /** Gives a null, or a text beside a date or a time, the type that its place calls for. */
    static Expression settle(Expression expression, Type beside, int offset) {
        if (expression.equals(NULL)) {
            return new Literal(null, beside);
        }
        if (expression instanceof Literal literal
                && literal.value() instanceof String text
                && (beside.hasDate() || beside.equals(Type.TIME))) {
            boolean hasClock = beside.hasDate() && text.contains(":");
            return moment(text, hasClock ? Type.TIMESTAMP : beside, offset);
        }
        return expression;
    }

    /** Whether {@link #settle} may change this expression's type. */
    static boolean isUntyped(Expression expression) {
        return expression instanceof Literal && expression.type().equals(Type.TEXT);
    }

    /** The same value in another type, if this is a literal and that type has it. */
    static Optional<Expression> exactly(Expression expression, Type type) {
        if (!(expression instanceof Literal literal)) {
            return Optional.empty();
        }
        Object value = literal.value();
        if (value == null || literal.type().equals(type)) {
            return Optional.of(new Literal(value, type));
        }
        boolean losesDigits = type.equals(Type.DOUBLE)
                && value instanceof Long whole
                && new BigDecimal(whole.doubleValue()).compareTo(BigDecimal.valueOf(whole)) != 0;
        if (value instanceof Double || losesDigits || literal.type().widen(type).isEmpty()) {
            return Optional.empty();
        }
        return StrictText.parse(Values.format(value), type).map(same -> new Literal(same, type));
    }
}
