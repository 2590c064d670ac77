package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import java.util.List;
import java.util.Map;

/**
 * One of the values that an answer's rows are grouped by.
 *
 * @param column where the measured rows have it
 * @param values by fact
 */
public record GroupKey(Reference column, Map<String, Expression> values) {
    /** As that fact has it, which may be in a narrower type. */
    public Expression written(String fact) {
        return Maps.get(values, fact);
    }

    Expression in(String fact) {
        return Expressions.cast(written(fact), column.type());
    }

    static List<Reference> columns(List<GroupKey> keys) {
        return Lists.map(keys, GroupKey::column);
    }
}
