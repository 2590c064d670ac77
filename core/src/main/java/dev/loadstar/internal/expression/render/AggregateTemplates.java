package dev.loadstar.internal.expression.render;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.type.Type;

/** The aggregates. An average is the exact sum, as a double, over the count. */
public interface AggregateTemplates extends CastTemplates {
    default String aggregate(Aggregate aggregate, String value) {
        Type type = aggregate.argument().map(Expression::type).orElse(Type.INTEGER);
        return switch (aggregate.kind()) {
            case COUNT -> fill("count({0})", value);
            case COUNT_DISTINCT -> fill("count(distinct {0})", value);
            case MIN -> extreme("min", value, type);
            case MAX -> extreme("max", value, type);
            case SUM -> type.equals(Type.DOUBLE) ? sumOfDoubles(value) : exactSum(value, type, aggregate.type());
            case AVG ->
                fill(
                        "({0} / count({1}))",
                        type.equals(Type.DOUBLE) ? sumOfDoubles(value) : exactSum(value, type, Type.DOUBLE), value);
        };
    }

    /** {@code min} or {@code max}, by name. */
    default String extreme(String function, String value, Type type) {
        return fill("{0}({1})", function, value);
    }

    default String sumOfDoubles(String value) {
        String sum = fill("sum({0})", value);
        return fill(
                "case when {1} then {2} else {0} end",
                sum, isInfinite(sum), fail("a sum of doubles is out of range", Type.DOUBLE));
    }

    /** The sum of integers or decimals, in their own kind or as the nearest double. */
    default String exactSum(String value, Type type, Type result) {
        String sum = fill("sum({0})", value);
        return result.equals(Type.DOUBLE)
                ? toDouble(sum, Type.decimal(Type.MAX_PRECISION, type.scale()))
                : cast(sum, result);
    }
}
