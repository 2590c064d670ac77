package dev.loadstar.internal.query.rewrite;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;

/** Splits a whole number over the rows of a partition by their weights, so that the parts add up to it. */
final class Allocation {
    private Allocation() {}

    /** A NULL weight is 0, and weights that add up to 0 count as equal. The window's order is complete, and decides between equal remainders. */
    static Expression of(Layers layers, Expression written, Expression weight, Over over) {
        List<Expression> partition = over.partition();
        Expression first = layers.first(written, partition, List.of());
        Expression differs = Logic.not(Logic.same(written, first));
        Map<String, Expression> weights = Map.of(
                "weight",
                Logic.orZero(weight),
                "sum",
                layers.sum(Logic.orZero(weight), partition),
                "n",
                layers.count(Logic.number(1), Over.all(partition)));
        List<Expression> fraction = List.of(
                first,
                Snippet.compile("case when sum = 0 then 1 when sum > 0 then weight else -weight end", weights),
                Snippet.compile("case when sum = 0 then n else abs(sum) end", weights));
        Expression share = new Call(Operator.SHARE, fraction, Type.INTEGER);
        Expression remainder = new Call(Operator.SHARE_REMAINDER, fraction, Type.INTEGER);
        // Shares are cut toward zero, so with negative numbers the units left can be negative too.
        Expression left =
                Snippet.compile("total - shared", Map.of("total", first, "shared", layers.sum(share, partition)));
        Expression claim = Snippet.compile(
                "case when units < 0 then -remainder else remainder end",
                Map.of("units", left, "remainder", remainder));
        Expression place = layers.rowNumber(partition, Lists.concat(List.of(SortKey.descending(claim)), over.order()));
        return Logic.unless(
                differs,
                "the total of allocate differs between the rows of one partition; partition by all that the total belongs to",
                Snippet.compile(
                        "share + case when place > abs(units) then 0 when units < 0 then -1 else 1 end",
                        Map.of("share", share, "place", place, "units", left)));
    }
}
