package dev.loadstar.internal.metric;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;

/**
 * Counts only the rows of a period's last date. That date is found among all of the fact's rows, whatever else a question
 * groups or filters them by, so the parts of a period add up to it.
 *
 * @param role of a calendar
 * @param per the columns whose values each have a last date of their own
 */
record Last(RoleStep role, List<Reference> per) {
    /** A column that {@link Scan} adds to the fact's rows. It is NULL but in those of a last date. */
    static final Reference DAY = new Reference("_last", "_day", Type.INTEGER);

    static final Expression REACHED = Logic.not(new Call(Operator.IS_NULL, List.of(DAY), Type.BOOLEAN));

    /** Whether a value is the same for all rows of a date, and so can set the period. */
    boolean isOfCalendar(Expression value) {
        return Expressions.references(value).stream()
                .allMatch(column -> column.relation().equals(role.path()) || column.equals(role.pointer()));
    }

    /** The part of a condition that concerns only the date, if any. Every row that meets the condition meets this too. */
    Optional<Expression> period(Expression condition) {
        return period(condition, true);
    }

    private Optional<Expression> period(Expression condition, boolean holds) {
        if (isOfCalendar(condition)) {
            return Optional.of(holds ? condition : Logic.not(condition));
        }
        if (!(condition instanceof Call call)) {
            return Optional.empty();
        }
        if (call.operator() == Operator.NOT) {
            return period(call.arguments().get(0), !holds);
        }
        if (call.operator() != Operator.AND && call.operator() != Operator.OR) {
            return Optional.empty();
        }
        List<Expression> demands = call.arguments().stream()
                .flatMap(part -> period(part, holds).stream())
                .toList();
        if ((call.operator() == Operator.AND) == holds) {
            return demands.isEmpty() ? Optional.empty() : Optional.of(Logic.all(demands));
        }
        return demands.size() < call.arguments().size()
                ? Optional.empty()
                : Optional.of(new Call(Operator.OR, demands, Type.BOOLEAN));
    }
}
