package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.metric.rows.MeasureQuery;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.model.Question;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds to an answer's rows a subtotal for each value of each leading column, and a grand total. They are measured anew from
 * all rows that pass {@code where}.
 */
final class Subtotals {
    /** How many of the {@code by} columns a row has a value of. */
    private static final Reference LEVEL = new Reference("_totals", "_level", Type.INTEGER);

    private final ResolvedQuestion resolved;
    private final Parts parts;
    private final Ordering ordering;
    private final List<Expression> groups;
    private final Map<Reference, WindowCall> ofBlocks = new LinkedHashMap<>();

    Subtotals(ResolvedQuestion resolved, Parts parts, Ordering ordering) {
        this.resolved = resolved;
        this.parts = parts;
        this.ordering = ordering;
        groups = resolved.groups();
    }

    /** Takes the answer's own rows. */
    Select around(Rel chosen, MeasureQuery measures, Map<String, Expression> columns) {
        Rel all = ordering.prepared(
                measures.withCoarser(chosen, Lists.generate(groups.size() + 1, resolved.groupings::first), LEVEL));
        Order order = new Order(Lists.flatMap(Lists.generate(groups.size(), i -> i), this::orderAt), List.of());
        return new Select(
                parts.shared(),
                ofBlocks.isEmpty() ? all : new Rel.Window(all, ofBlocks, List.of()),
                Maps.mapValues(columns, this::shown),
                order);
    }

    private Expression shown(Expression value) {
        return groups.contains(value)
                ? Logic.choice(
                        has(groups.indexOf(value)),
                        Expressions.cast(value, Type.TEXT),
                        new Literal(Question.ALL, Type.TEXT))
                : value;
    }

    /** The rows that share a value of a column stay together, and a metric sorts such blocks by their subtotals. */
    private List<SortKey> orderAt(int column) {
        List<SortKey> keys = new ArrayList<>(List.of(SortKey.descending(flag(column))));
        for (ResolvedQuestion.Key key : resolved.order) {
            if (!groups.contains(key.value())) {
                keys.add(new SortKey(
                        column == groups.size() - 1 ? key.value() : ofBlock(key.value(), column),
                        key.descending(),
                        false));
            } else if (groups.indexOf(key.value()) == column) {
                keys.addAll(ordering.of(key.value(), key.descending()));
            }
        }
        return Lists.concat(keys, ordering.of(groups.get(column), false));
    }

    private Reference ofBlock(Expression metric, int column) {
        Reference subtotal = parts.column("block", metric.type());
        Aggregate own = Aggregate.extreme(
                Aggregate.Kind.MAX, Logic.onlyIf(Logic.equal(LEVEL, Logic.number(column + 1)), metric));
        ofBlocks.put(
                subtotal,
                WindowCall.of(own, Over.all(Lists.concat(List.of(flag(column)), groups.subList(0, column + 1)))));
        return subtotal;
    }

    private static Expression has(int column) {
        return Snippet.compile("level > " + column, Map.of("level", LEVEL));
    }

    private static Expression flag(int column) {
        return Logic.choice(has(column), Logic.number(1), Logic.number(0));
    }
}
