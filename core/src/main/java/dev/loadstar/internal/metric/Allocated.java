package dev.loadstar.internal.metric;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.metric.rows.Measure;
import dev.loadstar.internal.query.Logic;
import java.util.Map;

/** Rewrites an aggregate so that each row counts by its {@linkplain Measure.Bridged#WEIGHT weight}. */
final class Allocated {
    /** The rows that count whole are summed apart, which keeps a sum that nothing splits as exact as its values. */
    private static final String SUM = "coalesce(whole + split, whole, split)";

    private static final String COUNT = "coalesce(sum(case when x is not null then w end), 0)";

    private Allocated() {}

    static Expression of(Aggregate aggregate, int offset) {
        Map<String, Expression> row =
                Map.of("x", aggregate.argument().orElse(Logic.number(1)), "w", Measure.Bridged.WEIGHT);
        return switch (aggregate.kind()) {
            case MIN, MAX, MIN_BY, MAX_BY, STRING_AGG_DISTINCT -> aggregate;
            case COUNT -> Snippet.compile(COUNT, row);
            case SUM -> sum(row);
            case AVG -> Snippet.compile("s / n", Map.of("s", sum(row), "n", Snippet.compile(COUNT, row)));
            case COUNT_DISTINCT, STDDEV, PERCENTILE, STRING_AGG ->
                throw new ExpressionMistake(
                        offset,
                        "`allocate` counts a row by its weight, which has a meaning for sum, count and avg, but not for this. Give it a metric of its own.");
        };
    }

    private static Expression sum(Map<String, Expression> row) {
        return Snippet.compile(
                SUM,
                Map.of(
                        "whole", Snippet.compile("cast(sum(case when w = 1 then x end) as double)", row),
                        "split", Snippet.compile("sum(case when w <> 1 then cast(x as double) * w end)", row)));
    }
}
