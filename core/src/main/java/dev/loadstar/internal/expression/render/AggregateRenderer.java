package dev.loadstar.internal.expression.render;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.type.Type;
import java.util.List;

/** The aggregates that every engine has. Each method's {@code over} follows every call that it writes, and is empty for a group. */
public interface AggregateRenderer extends CastRenderer {
    /** An average is the exact sum, as a double, over the count. */
    default String aggregate(Aggregate aggregate, List<String> arguments, String over) {
        String value = arguments.isEmpty() ? "*" : arguments.get(0);
        Type type = aggregate.argument().map(Expression::type).orElse(Type.INTEGER);
        String count = fill("count({0}){1}", value, over);
        return switch (aggregate.kind()) {
            case COUNT -> count;
            case COUNT_DISTINCT -> fill("count(distinct {0})", value);
            case MIN -> extreme("min", value, type) + over;
            case MAX -> extreme("max", value, type) + over;
            case SUM -> sum(value, type, aggregate.type(), over);
            case AVG -> fill("({0} / {1})", sum(value, type, Type.DOUBLE, over), count);
            case STDDEV -> fill(Template.STDDEV, value, over);
            case STRING_AGG ->
                joinTexts(
                        value,
                        RendererBase.constant(aggregate.arguments().get(1), String.class)
                                .orElseThrow());
            case PERCENTILE, MIN_BY, MAX_BY, STRING_AGG_DISTINCT ->
                throw new IllegalArgumentException(aggregate.kind() + " must be rewritten in its query");
        };
    }

    private String sum(String value, Type type, Type result, String over) {
        return type.equals(Type.DOUBLE) ? sumOfDoubles(value, over) : exactSum(value, type, result, over);
    }

    /** {@code min} or {@code max}, by name, as one call. */
    default String extreme(String function, String value, Type type) {
        return fill("{0}({1})", function, value);
    }

    default String sumOfDoubles(String value, String over) {
        String sum = fill("sum({0}){1}", value, over);
        return fill(
                "case when {1} then {2} else {0} end",
                sum, fill(Template.IS_INFINITE, sum), fail("a sum of doubles is out of range", Type.DOUBLE));
    }

    /** The sum of integers or decimals, in their own kind or as the nearest double. */
    default String exactSum(String value, Type type, Type result, String over) {
        String sum = fill("sum({0}){1}", value, over);
        return result.equals(Type.DOUBLE)
                ? toDouble(sum, Type.decimal(Type.MAX_PRECISION, type.scale()))
                : cast(sum, result);
    }

    /** A group's texts in their own order. The separator is not SQL. */
    default String joinTexts(String value, String separator) {
        return fill(Template.STRING_AGG, value, text(separator));
    }
}
