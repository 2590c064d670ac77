package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.metric.role.RoleStep;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.type.Type;
import java.util.List;

/**
 * Counts only the rows of a period's last date. That date is found among all of the fact's rows, whatever else a question
 * groups or filters them by, so the parts of a period add up to it.
 *
 * @param role of a calendar
 * @param per the columns whose values each have a last date of their own
 */
public record Last(RoleStep role, List<Reference> per) {
    /** A column that {@link Scan} adds to the fact's rows. It is NULL but in those of a last date. */
    static final Reference DAY = new Reference("_last", "_day", Type.INTEGER);

    public static final Expression REACHED = Logic.not(new Call(Operator.IS_NULL, List.of(DAY), Type.BOOLEAN));
}
