package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.RoleStep;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The last day on which a fact has any row, found once for a query. */
final class LastDays {
    record Latest(Rel row, Reference day) {}

    private final Parts parts;
    private final Map<List<String>, Rel.Shared> found = new HashMap<>();

    LastDays(Parts parts) {
        this.parts = parts;
    }

    Latest of(FactScope fact, RoleStep role) {
        Rel.Shared shared =
                found.computeIfAbsent(List.of(fact.fact().name(), role.path()), any -> parts.share(find(fact, role)));
        Reference day = parts.column("latest", Type.DATE);
        return new Latest(
                new Rel.Shared(
                        shared.name(),
                        Map.of(day, shared.columns().keySet().iterator().next())),
                day);
    }

    /** A generated calendar's keys grow with its days, which spares a join for each row. */
    private Rel find(FactScope fact, RoleStep role) {
        Reference day = fact.dayOf(role).orElseThrow();
        Rel rows = Joins.ofFact(fact, List.of(day));
        if (fact.roles().generated(role.table().name()).isPresent()) {
            Reference key = parts.column("key", Type.INTEGER);
            Rel highest = new Rel.Group(
                    Joins.ofFact(fact, List.of(role.pointer())),
                    Map.of(),
                    Map.of(key, Aggregate.extreme(Aggregate.Kind.MAX, role.pointer())));
            rows = Joins.inner(
                    highest, Joins.scan(role.table(), role.path()), List.of(Logic.equal(key, role.surrogate())));
        }
        return new Rel.Group(
                rows,
                Map.of(),
                Map.of(parts.column("latest", Type.DATE), Aggregate.extreme(Aggregate.Kind.MAX, Periods.movable(day))));
    }
}
