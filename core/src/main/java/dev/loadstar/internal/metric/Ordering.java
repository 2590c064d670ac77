package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.rows.GroupKey;
import dev.loadstar.internal.metric.rows.Joins;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.sql.Table;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The order of an answer's groups. A column with {@code sort_by} goes by the least value that its members have of the other. */
final class Ordering {
    /** By a group's column, its place, and the rows that give that for each of its values. */
    private record Place(Reference place, Reference value, Rel rows) {}

    private final Map<Reference, Place> places = new LinkedHashMap<>();

    Ordering(ResolvedQuestion resolved, Parts parts) {
        FactScope fact = resolved.firstFact();
        for (GroupKey key : resolved.groupings.keys) {
            if (key.written(fact.fact().name()) instanceof Reference column) {
                Table table = fact.tableOf(column);
                fact.roles().orderOf(table, column).ifPresent(order -> {
                    Reference place = parts.column("place", order.type());
                    Reference value = parts.like(column);
                    Rel rows = new Rel.Group(
                            Joins.scan(table, column.relation()),
                            Map.of(value, column),
                            Map.of(place, Aggregate.extreme(Aggregate.Kind.MIN, order)));
                    places.put(key.column(), new Place(place, value, rows));
                });
            }
        }
    }

    /** Groups with what {@link #of} needs. */
    Rel prepared(Rel groups) {
        Rel rows = groups;
        for (Map.Entry<Reference, Place> sorted : places.entrySet()) {
            Place place = sorted.getValue();
            rows = new Rel.Join(
                    Rel.Join.Kind.LOOKUP, rows, place.rows(), List.of(Logic.equal(sorted.getKey(), place.value())));
        }
        return rows;
    }

    List<SortKey> of(Expression value, boolean descending) {
        List<Expression> keys = value instanceof Reference column && places.containsKey(column)
                ? List.of(Maps.get(places, column).place(), value)
                : List.of(value);
        return Lists.map(keys, key -> new SortKey(key, descending, false));
    }

    /** The groups' columns break every tie, so each backend keeps the same rows. */
    Order of(List<ResolvedQuestion.Key> keys, List<Expression> groups) {
        return new Order(
                Lists.concat(
                        Lists.flatMap(keys, key -> of(key.value(), key.descending())),
                        Lists.flatMap(groups, group -> of(group, false))),
                List.of());
    }
}
