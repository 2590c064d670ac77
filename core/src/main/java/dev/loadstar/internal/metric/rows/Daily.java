package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.query.Parts;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Aggregates that can be worked out for each day first, and then for many days from those. */
final class Daily {
    /** For one day. */
    final Map<Reference, Aggregate> partial = new LinkedHashMap<>();
    /** Over the columns of {@link #partial}. */
    final Map<Reference, Aggregate> combined = new LinkedHashMap<>();
    /** Each measure, over the columns of {@link #combined}. */
    final Map<Reference, Expression> measures = new LinkedHashMap<>();

    private final Parts parts;

    Daily(Parts parts, Map<Reference, Aggregate> aggregates) {
        this.parts = parts;
        aggregates.forEach((column, aggregate) -> measures.put(column, split(aggregate)));
    }

    static boolean splits(Aggregate aggregate) {
        return EnumSet.of(
                        Aggregate.Kind.COUNT,
                        Aggregate.Kind.SUM,
                        Aggregate.Kind.AVG,
                        Aggregate.Kind.MIN,
                        Aggregate.Kind.MAX)
                .contains(aggregate.kind());
    }

    private Expression split(Aggregate aggregate) {
        if (aggregate.kind() == Aggregate.Kind.AVG) {
            Map<String, Expression> value = Map.of("x", aggregate.arguments().get(0));
            Expression sum = split((Aggregate) Snippet.compile("sum(x)", value));
            Expression count = split((Aggregate) Snippet.compile("count(x)", value));
            return Snippet.compile("cast(s as double) / n", Map.of("s", sum, "n", count));
        }
        Reference ofDay = parts.column("daily", aggregate.type());
        Reference ofDays = parts.column("combined", aggregate.type());
        partial.put(ofDay, aggregate);
        combined.put(
                ofDays,
                new Aggregate(
                        aggregate.counts() ? Aggregate.Kind.SUM : aggregate.kind(), List.of(ofDay), aggregate.type()));
        return ofDays;
    }
}
