package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.function.IntFunction;

/** The conditions and choices that the compiler puts around what a model wrote. */
final class Logic {
    private Logic() {}

    static Expression not(Expression condition) {
        return new Call(Operator.NOT, List.of(condition), Type.BOOLEAN);
    }

    static Expression all(List<Expression> conditions) {
        return conditions.size() == 1 ? conditions.get(0) : new Call(Operator.AND, conditions, Type.BOOLEAN);
    }

    static Expression choice(Expression condition, Expression value, Expression otherwise) {
        return new Call(Operator.CASE, List.of(condition, value, otherwise), value.type());
    }

    /** NULL where the condition does not hold. */
    static Expression onlyIf(Expression condition, Expression value) {
        return choice(condition, value, new Literal(null, value.type()));
    }

    static Expression number(long value) {
        return new Literal(value, Type.INTEGER);
    }

    static boolean isCase(Expression expression) {
        return expression instanceof Call call && call.operator() == Operator.CASE;
    }

    /** A {@code case} with the conditions among these arguments, and another result for each other place. */
    static Expression withResults(List<Expression> arguments, IntFunction<Expression> result, Type type) {
        List<Expression> replaced = Lists.generate(
                arguments.size(), place -> isCondition(place, arguments) ? arguments.get(place) : result.apply(place));
        return new Call(Operator.CASE, replaced, type);
    }

    /** Whether a place among the arguments of a {@code case} holds a condition, and not a result. */
    static boolean isCondition(int place, List<Expression> arguments) {
        return place % 2 == 0 && place < arguments.size() - 1;
    }
}
