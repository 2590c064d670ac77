package dev.loadstar.internal.query.rewrite;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives each row the aggregates of its group, or those of no rows if it has none. */
final class GroupJoin {
    private GroupJoin() {}

    static Rel of(Rel rows, Rel.Group groups, List<Expression> on, Parts parts) {
        Map<Reference, Aggregate> aggregates = new LinkedHashMap<>();
        Map<Reference, Expression> counts = new LinkedHashMap<>();
        groups.aggregates().forEach((column, aggregate) -> {
            Reference found = aggregate.counts() ? parts.like(column) : column;
            aggregates.put(found, aggregate);
            if (aggregate.counts()) {
                counts.put(column, Logic.orZero(found));
            }
        });
        return Rel.compute(
                new Rel.Join(Rel.Join.Kind.LEFT, rows, new Rel.Group(groups.input(), groups.keys(), aggregates), on),
                counts);
    }
}
