package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.RoleStep;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A role whose members get a group even without rows, beside each combination of the other groups that the answer has. A
 * calendar's periods get one only between the answer's first and last.
 */
public record Fill(FactScope fact, RoleStep role) {
    /** Whether a group's value is of this role. */
    public boolean takes(GroupKey key) {
        return isOfRole(key.written(fact.fact().name()));
    }

    private boolean isOfRole(Expression value) {
        return Expressions.references(value).stream().allMatch(role::leadsTo);
    }

    /** The groups that the answer is to have. It must be shared, as it is read several times. */
    Rel groups(Measured measured, Parts parts, List<GroupKey> keys, Rel answer) {
        String table = fact.fact().name();
        List<GroupKey> own = Lists.filter(keys, this::takes);
        Map<Reference, Expression> values =
                Joins.zip(GroupKey.columns(own), Lists.map(own, key -> role.within(key.in(table))));
        List<Expression> where = Lists.map(new Implied(this::isOfRole).by(measured.conditions(table)), role::within);
        Rel rows = Rel.filter(
                Joins.present(
                        fact,
                        Joins.ofRole(fact, role, Lists.concat(List.copyOf(values.values()), where)),
                        role.table(),
                        role.path()),
                where);
        Rel members = fact.dayOf(role)
                .map(day -> periods(parts, rows, values, day, answer))
                .orElse(new Rel.Group(rows, values, Map.of()));
        List<Reference> others = GroupKey.columns(Lists.filter(keys, key -> !takes(key)));
        return others.isEmpty()
                ? members
                : Joins.inner(new Rel.Group(answer, Joins.keys(others), Map.of()), members, List.of());
    }

    private Rel periods(Parts parts, Rel days, Map<Reference, Expression> values, Reference day, Rel answer) {
        Expression order = values.size() == 1
                ? naturalOrder(values.values().iterator().next()).orElse(day)
                : day;
        Reference place = parts.column("place", order.type());
        Rel periods =
                parts.share(new Rel.Group(days, values, Map.of(place, Aggregate.extreme(Aggregate.Kind.MIN, order))));
        Map<Reference, Reference> answered = Maps.by(values.keySet(), parts::like);
        Rel seen = Joins.inner(
                periods,
                new Rel.Group(answer, new LinkedHashMap<>(answered), Map.of()),
                Lists.map(answered.entrySet(), pair -> Logic.same(pair.getValue(), pair.getKey())));
        Reference first = parts.like(place);
        Reference last = parts.like(place);
        Rel bounds = new Rel.Group(seen, Map.of(), Periods.extremes(first, last, place));
        return Joins.inner(
                periods,
                bounds,
                List.of(Snippet.compile("p between first and last", Map.of("p", place, "first", first, "last", last))));
    }

    /** Weekdays and the like recur, so their first days say nothing of their order. */
    private Optional<Expression> naturalOrder(Expression value) {
        return value instanceof Reference column
                ? fact.roles()
                        .orderOf(fact.tableOf(column), column)
                        .or(() -> Optional.of(value)
                                .filter(any -> value.type().isNumber() && !column.equals(role.surrogate())))
                : Optional.empty();
    }
}
