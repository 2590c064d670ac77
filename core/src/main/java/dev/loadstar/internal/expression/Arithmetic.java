package dev.loadstar.internal.expression;

import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.List;

/** The types of arithmetic. */
final class Arithmetic {
    private Arithmetic() {}

    /** An integer literal as a decimal of its own digits, so that {@code price * 2} stays small. */
    static Expression narrowed(Expression number) {
        return number instanceof Literal literal && literal.value() instanceof Long whole
                ? Literals.decimal(BigDecimal.valueOf(whole))
                : number;
    }

    /** Addition, subtraction and multiplication. */
    static Expression binary(Operator operator, Operands operands) {
        Expression left = operands.number(0);
        Expression right = operands.number(1);
        Type common = left.type().widen(right.type()).orElseThrow();
        if (common.kind() != Type.Kind.DECIMAL) {
            return in(common, operator, left, right);
        }
        left = narrowed(left);
        right = narrowed(right);
        boolean product = operator == Operator.MULTIPLY;
        int scale = product ? left.type().scale() + right.type().scale() : common.scale();
        int whole = product
                ? left.type().wholeDigits() + right.type().wholeDigits()
                : Math.max(left.type().wholeDigits(), right.type().wholeDigits()) + 1;
        if (scale > Type.MAX_PRECISION) {
            throw new ExpressionMistake(
                    operands.offset(),
                    "The product of " + left.type() + " and " + right.type() + " has " + scale
                            + " places, and a decimal has at most 38. Round a factor first, or cast one to double.");
        }
        Type type = Type.decimal(Math.min(Type.MAX_PRECISION, whole + scale), scale);
        boolean operandMayNotFit = !product && whole - 1 + scale > Type.MAX_PRECISION;
        return operandMayNotFit ? in(type, operator, left, right) : new Call(operator, List.of(left, right), type);
    }

    static Expression divide(Operands operands) {
        return in(Type.DOUBLE, Operator.DIVIDE, operands.number(0), operands.number(1));
    }

    private static Expression in(Type type, Operator operator, Expression left, Expression right) {
        return new Call(operator, List.of(Expressions.cast(left, type), Expressions.cast(right, type)), type);
    }

    static Expression unary(Operator operator, Operands operands) {
        Expression number = operands.count(1, 1, "number").number(0);
        return new Call(operator, List.of(number), number.type());
    }

    /** {@code floor} and {@code ceil}. */
    static Expression whole(Operator operator, Operands operands) {
        Expression number = operands.count(1, 1, "number").number(0);
        Type type = number.type();
        if (type.equals(Type.DOUBLE)) {
            return new Call(operator, List.of(number), type);
        }
        return type.scale() == 0
                ? number
                : new Call(operator, List.of(number), Type.decimal(type.wholeDigits() + 1, 0));
    }

    static Expression round(Operands operands) {
        Expression number = operands.count(1, 2, "number, places").number(0);
        Expression written = operands.size() == 1 ? Literals.integer(0) : operands.get(1);
        if (!(written instanceof Literal literal && literal.value() instanceof Long places)
                || places < 0
                || places > Type.MAX_PRECISION) {
            throw operands.mistake(
                    1,
                    "The places of 'round' must be written as a number from 0 to 38. For hundreds, write"
                            + " round(x / 100) * 100.");
        }
        Type type = number.type();
        if (type.equals(Type.DOUBLE)) {
            return new Call(Operator.ROUND, List.of(number, written), type);
        }
        int scale = places.intValue();
        return scale >= type.scale()
                ? number
                : Expressions.cast(number, Type.decimal(type.wholeDigits() + 1 + scale, scale));
    }
}
