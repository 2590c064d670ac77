package dev.loadstar.internal.query;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** The conditions and choices that a compiler puts around what a user wrote. */
public final class Logic {
    private Logic() {}

    public static Expression not(Expression condition) {
        return new Call(Operator.NOT, List.of(condition), Type.BOOLEAN);
    }

    public static Expression all(List<Expression> conditions) {
        if (conditions.isEmpty()) {
            return new Literal(true, Type.BOOLEAN);
        }
        return conditions.size() == 1 ? conditions.get(0) : new Call(Operator.AND, conditions, Type.BOOLEAN);
    }

    /** The parts that {@code and} joins. */
    public static List<Expression> conjuncts(Expression condition) {
        return parts(condition, Operator.AND);
    }

    /** The parts that an operator joins, however they are bracketed. */
    public static List<Expression> parts(Expression whole, Operator operator) {
        return whole instanceof Call call && call.operator() == operator
                ? Lists.flatMap(call.arguments(), part -> parts(part, operator))
                : List.of(whole);
    }

    public static Expression isNull(Expression value) {
        return new Call(Operator.IS_NULL, List.of(value), Type.BOOLEAN);
    }

    /** Of two values of one type. Likewise the next. */
    public static Expression equal(Expression left, Expression right) {
        return new Call(Operator.EQUAL, List.of(left, right), Type.BOOLEAN);
    }

    /** Whether they are equal or both NULL. */
    public static Expression same(Expression left, Expression right) {
        return not(new Call(Operator.DISTINCT, List.of(left, right), Type.BOOLEAN));
    }

    public static Expression orZero(Expression integer) {
        return new Call(Operator.COALESCE, List.of(integer, number(0)), Type.INTEGER);
    }

    /** A value, but a failure for a row that meets a condition. */
    public static Expression unless(Expression condition, String cause, Expression value) {
        return choice(condition, new Call(Operator.FAIL, List.of(new Literal(cause, Type.TEXT)), value.type()), value);
    }

    /** An integer or a decimal as a count of a decimal place that it does not go beyond. */
    public static Expression units(Expression number, int places) {
        return places == 0
                ? Expressions.cast(number, Type.INTEGER)
                : Snippet.compile("cast(n * 1" + "0".repeat(places) + ". as integer)", Map.of("n", number));
    }

    public static Expression choice(Expression condition, Expression value, Expression otherwise) {
        return new Call(Operator.CASE, List.of(condition, value, otherwise), value.type());
    }

    /** NULL where the condition does not hold. */
    public static Expression onlyIf(Expression condition, Expression value) {
        return choice(condition, value, new Literal(null, value.type()));
    }

    public static Expression number(long value) {
        return new Literal(value, Type.INTEGER);
    }

    public static boolean isCase(Expression expression) {
        return expression instanceof Call call && call.operator() == Operator.CASE;
    }

    /** A {@code case} with the conditions among these arguments, and another result for each other place. */
    public static Expression withResults(List<Expression> arguments, IntFunction<Expression> result, Type type) {
        List<Expression> replaced = Lists.generate(
                arguments.size(), place -> isCondition(place, arguments) ? arguments.get(place) : result.apply(place));
        return new Call(Operator.CASE, replaced, type);
    }

    /** Whether a place among the arguments of a {@code case} holds a condition, and not a result. */
    public static boolean isCondition(int place, List<Expression> arguments) {
        return place % 2 == 0 && place < arguments.size() - 1;
    }

    /** Whether a condition can fail, and cannot be what joins two tables. It then has to wait for the conditions beside it. */
    public static boolean canFailOnOneTable(Expression condition) {
        return Expressions.canFailWithin(condition)
                && Expressions.references(condition).stream()
                                .map(Expression.Reference::relation)
                                .distinct()
                                .count()
                        < 2;
    }
}
