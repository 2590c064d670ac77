package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import java.util.HashMap;
import java.util.Map;

/**
 * Lets a metric compare and subtract other metrics as instants. While it is resolved, each of those that has an offset
 * stands in as a column with a hidden one beside it.
 */
final class MetricInstants {
    private static final String RELATION = "_metrics";

    private final Map<String, Expression> columns = new HashMap<>();

    void add(String metric, Expression value, Expression offsets) {
        columns.put(metric, value);
        columns.put(Offsets.columnOf(metric).name(), offsets);
    }

    Expression standIn(String metric, Expression value) {
        return columns.containsKey(metric) ? new Reference(RELATION, metric, value.type()) : value;
    }

    static boolean isStandIn(Reference column) {
        return column.relation().equals(RELATION);
    }

    /** Replaces each stand-in by its expression over measures. */
    Expression writtenOut(Expression value) {
        return Expressions.replaceColumns(
                value, column -> isStandIn(column) ? columns.getOrDefault(column.column(), column) : column);
    }
}
