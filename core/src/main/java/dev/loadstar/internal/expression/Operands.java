package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;

/** The typed operands of one operator or function, each with its place in the text. */
record Operands(String owner, List<Expression> values, List<Integer> offsets, int offset) {
    int size() {
        return values.size();
    }

    Expression get(int index) {
        return values.get(index);
    }

    Operands select(List<Integer> indexes) {
        return new Operands(owner, Lists.map(indexes, values::get), Lists.map(indexes, offsets::get), offset);
    }

    ExpressionMistake mistake(int index, String message) {
        return new ExpressionMistake(offsets.get(index), message);
    }

    /** Refuses any other number of arguments, showing how the function is called. */
    Operands count(int least, int most, String parameters) {
        if (size() < least || size() > most) {
            throw new ExpressionMistake(
                    offset,
                    "'" + owner + "' cannot take " + size() + (size() == 1 ? " argument" : " arguments") + ". Write "
                            + owner + "(" + parameters + ").");
        }
        return this;
    }

    /** An operand that must be of one type. */
    Expression as(int index, Type type) {
        Expression value = Literals.settle(get(index), type, offsets.get(index));
        if (value.type().equals(type)) {
            return value;
        }
        String advice =
                type.equals(Type.BOOLEAN) ? "Compare it with something, as in x <> 0." : castAdvice(value.type(), type);
        throw mistake(index, "'" + owner + "' needs " + type + " here, but this is " + value.type() + ". " + advice);
    }

    /** A call whose arguments must be of these types, the last of which repeats. */
    Expression call(Operator operator, Type result, Type... parameters) {
        List<Expression> arguments = new ArrayList<>();
        for (int i = 0; i < size(); i++) {
            arguments.add(as(i, parameters[Math.min(i, parameters.length - 1)]));
        }
        return new Call(operator, arguments, result);
    }

    Expression number(int index) {
        Expression value = Literals.settle(get(index), Type.INTEGER, offsets.get(index));
        if (value.type().isNumber()) {
            return value;
        }
        String advice = value.type().hasDate() || value.type().equals(Type.TIME)
                ? "Use date_add('day', n, t), date_diff('day', a, b) or extract(day from t)."
                : value.type().equals(Type.TEXT)
                        ? "Write cast(x as integer) or cast(x as decimal(12,2)), or declare the column's type"
                                + (owner.equals("+") ? "; to join text, use ||." : ".")
                        : castAdvice(value.type(), Type.INTEGER);
        throw mistake(index, "'" + owner + "' needs a number, but this is " + value.type() + ". " + advice);
    }

    /** The operands, with untyped literals settled, once they are known to be of one family. */
    List<Expression> alike() {
        Type common = values.stream()
                .filter(value -> !Literals.isUntyped(value))
                .map(Expression::type)
                .findFirst()
                .orElse(Type.TEXT);
        List<Expression> settled = new ArrayList<>();
        for (int i = 0; i < size(); i++) {
            Expression value = Literals.settle(get(i), common, offsets.get(i));
            if (common.widen(value.type()).isEmpty()) {
                String advice =
                        common.equals(Type.TEXT) ? castAdvice(common, value.type()) : castAdvice(value.type(), common);
                throw mistake(i, "'" + owner + "' cannot mix " + common + " with " + value.type() + ". " + advice);
            }
            settled.add(value);
        }
        return settled;
    }

    /** The operands, each in the narrowest type that has the values of all. */
    List<Expression> widened() {
        List<Expression> settled = alike();
        boolean hasDecimal = settled.stream().anyMatch(value -> value.type().kind() == Type.Kind.DECIMAL);
        Type common = settled.stream()
                .map(value -> (hasDecimal ? Arithmetic.narrowed(value) : value).type())
                .reduce((left, right) -> left.widen(right).orElseThrow())
                .orElseThrow();
        return Lists.map(settled, value -> Expressions.cast(value, common));
    }

    static String castAdvice(Type from, Type to) {
        if (Casts.exists(from, to)) {
            return "Write cast(x as " + to + ") around the " + from
                    + (from.equals(Type.TEXT) ? ", or declare the column's type." : ".");
        }
        return Casts.adviceWithout(from, to);
    }
}
