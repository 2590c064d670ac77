package dev.loadstar.internal.expression;

import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** The types of comparisons and of the choices made by them. */
final class Conditions {
    private Conditions() {}

    static Expression compare(Operator operator, Operands operands) {
        List<Expression> sides = operands.alike();
        return compare(operator, sides.get(0), sides.get(1));
    }

    /** Compares by value: a side is converted only where that changes no answer and cannot fail. */
    static Expression compare(Operator operator, Expression left, Expression right) {
        Expression second = Literals.exactly(right, left.type()).orElse(right);
        Expression first = Literals.exactly(left, second.type()).orElse(left);
        Type common = first.type().widen(second.type()).orElseThrow();
        boolean hasInteger = first.type().equals(Type.INTEGER) || second.type().equals(Type.INTEGER);
        return hasInteger || common.kind() == Type.Kind.DECIMAL
                ? test(operator, first, second)
                : test(operator, Expressions.cast(first, common), Expressions.cast(second, common));
    }

    static Expression distinct(Operands operands) {
        Expression differ = compare(Operator.NOT_EQUAL, operands);
        List<Expression> sides = Expressions.children(differ);
        if (sides.get(0).type().equals(sides.get(1).type())) {
            return new Call(Operator.DISTINCT, sides, Type.BOOLEAN);
        }
        Expression oneIsNull =
                test(Operator.NOT_EQUAL, test(Operator.IS_NULL, sides.get(0)), test(Operator.IS_NULL, sides.get(1)));
        return test(Operator.COALESCE, differ, oneIsNull);
    }

    static Expression between(Operands operands) {
        List<Expression> values = operands.alike();
        return test(
                Operator.AND,
                compare(Operator.GREATER_OR_EQUAL, values.get(0), values.get(1)),
                compare(Operator.LESS_OR_EQUAL, values.get(0), values.get(2)));
    }

    static Expression in(Operands operands) {
        List<Expression> values = operands.alike();
        Expression subject = values.get(0);
        List<Expression> listed = new ArrayList<>(List.of(subject));
        List<Expression> tests = new ArrayList<>();
        for (Expression item : values.subList(1, values.size())) {
            if (Literals.exactly(item, subject.type()).orElse(null) instanceof Literal same && same.value() != null) {
                listed.add(same);
            } else {
                tests.add(compare(Operator.EQUAL, subject, item));
            }
        }
        if (listed.size() > 1) {
            tests.add(0, new Call(Operator.IN, listed, Type.BOOLEAN));
        }
        return tests.size() == 1 ? tests.get(0) : new Call(Operator.OR, tests, Type.BOOLEAN);
    }

    static Expression like(Operands operands) {
        Expression like = operands.call(Operator.LIKE, Type.BOOLEAN, Type.TEXT);
        if (operands.size() == 2) {
            return like;
        }
        if (!(operands.get(1) instanceof Literal written && written.value() instanceof String pattern)
                || !(operands.get(2) instanceof Literal mark && mark.value() instanceof String escape)
                || !escape.matches("[!-~&&[^%_]]")) {
            throw operands.mistake(
                    2, "'escape' needs a written pattern and one ASCII character, as in like '100!%' escape '!'.");
        }
        for (int at = pattern.indexOf(escape); at >= 0; at = pattern.indexOf(escape, at + 2)) {
            if (at + 1 == pattern.length() || ("%_" + escape).indexOf(pattern.charAt(at + 1)) < 0) {
                throw operands.mistake(
                        1, "In this pattern, follow each " + escape + " with %, _ or another " + escape + ".");
            }
        }
        return like;
    }

    static Expression choice(Operands operands) {
        int last = operands.size() - 1;
        List<Integer> places = IntStream.rangeClosed(0, last)
                .filter(i -> i % 2 == 1 || i == last)
                .boxed()
                .toList();
        List<Expression> results = operands.select(places).widened();
        List<Expression> arguments = new ArrayList<>();
        for (int i = 0; i <= last; i++) {
            arguments.add(i % 2 == 1 || i == last ? results.get(i / 2) : operands.as(i, Type.BOOLEAN));
        }
        return new Call(Operator.CASE, arguments, results.get(0).type());
    }

    /** {@code coalesce}, {@code least} and {@code greatest}. */
    static Expression oneOf(Operator operator, Operands operands) {
        List<Expression> values =
                operands.count(1, Integer.MAX_VALUE, "a, b, ...").widened();
        return values.size() == 1
                ? values.get(0)
                : new Call(operator, values, values.get(0).type());
    }

    static Expression nullIf(Operands operands) {
        List<Expression> values = operands.count(2, 2, "value, unwanted").alike();
        Expression value = values.get(0);
        Type type = value.type();
        Expression unwanted = Literals.exactly(values.get(1), type).orElse(values.get(1));
        return unwanted.type().equals(type)
                ? new Call(Operator.NULLIF, List.of(value, unwanted), type)
                : when(compare(Operator.EQUAL, value, unwanted), new Literal(null, type), value);
    }

    static Expression when(Expression condition, Expression result, Expression otherwise) {
        return new Call(Operator.CASE, List.of(condition, result, otherwise), result.type());
    }

    static Expression test(Operator operator, Expression... arguments) {
        return new Call(operator, List.of(arguments), Type.BOOLEAN);
    }
}
