package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** What a condition demands of some columns alone. */
record Implied(Predicate<Expression> isWithin) {
    /** Every row that meets the conditions meets these too. */
    List<Expression> by(List<Expression> conditions) {
        return conditions.stream()
                .flatMap(condition -> by(condition, true).stream())
                .toList();
    }

    private Optional<Expression> by(Expression condition, boolean holds) {
        if (isWithin.test(condition)) {
            return Optional.of(holds ? condition : Logic.not(condition));
        }
        if (!(condition instanceof Call call)) {
            return Optional.empty();
        }
        if (call.operator() == Operator.NOT) {
            return by(call.arguments().get(0), !holds);
        }
        if (call.operator() != Operator.AND && call.operator() != Operator.OR) {
            return Optional.empty();
        }
        List<Expression> demands = call.arguments().stream()
                .flatMap(part -> by(part, holds).stream())
                .toList();
        if ((call.operator() == Operator.AND) == holds) {
            return demands.isEmpty() ? Optional.empty() : Optional.of(Logic.all(demands));
        }
        return demands.size() < call.arguments().size()
                ? Optional.empty()
                : Optional.of(new Call(Operator.OR, demands, Type.BOOLEAN));
    }
}
