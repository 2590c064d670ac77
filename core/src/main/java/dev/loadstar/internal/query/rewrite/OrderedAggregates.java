package dev.loadstar.internal.query.rewrite;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.expression.render.RendererBase;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The aggregates that go by the order of a group's rows. Those are numbered first, and plain aggregates then pick among them. */
final class OrderedAggregates {
    private final Parts parts;
    private final Layers layers;
    private final List<Expression> keys;
    private final Map<Reference, Aggregate> plain = new LinkedHashMap<>();
    private final Map<Reference, Expression> after = new LinkedHashMap<>();

    private OrderedAggregates(Rel.Group group, Parts parts) {
        this.parts = parts;
        layers = new Layers(parts, group.input());
        keys = List.copyOf(group.keys().values());
    }

    static Rel of(Rel.Group group, Parts parts) {
        OrderedAggregates rewrite = new OrderedAggregates(group, parts);
        group.aggregates().forEach(rewrite::add);
        return Rel.compute(new Rel.Group(rewrite.layers.rows(), group.keys(), rewrite.plain), rewrite.after);
    }

    private void add(Reference column, Aggregate aggregate) {
        switch (aggregate.kind()) {
            case MIN_BY, MAX_BY -> plain.put(column, picked(aggregate));
            case STRING_AGG_DISTINCT ->
                plain.put(
                        column,
                        new Aggregate(Aggregate.Kind.STRING_AGG, aggregate.arguments(), Type.TEXT).over(this::once));
            case PERCENTILE ->
                after.put(
                        column,
                        percentile(
                                aggregate.arguments().get(0),
                                RendererBase.constant(aggregate.arguments().get(1), BigDecimal.class)
                                        .orElseThrow()));
            default -> plain.put(column, aggregate);
        }
    }

    private Aggregate picked(Aggregate aggregate) {
        List<Expression> by =
                aggregate.arguments().subList(1, aggregate.arguments().size());
        List<SortKey> order = Lists.generate(
                by.size(),
                i -> new SortKey(by.get(i), aggregate.kind() == Aggregate.Kind.MAX_BY && i < by.size() - 1, false));
        Expression chosen = Snippet.compile(
                "place = 1 and k is not null", Map.of("place", layers.rowNumber(keys, order), "k", by.get(0)));
        return Aggregate.extreme(
                Aggregate.Kind.MAX, Logic.onlyIf(chosen, aggregate.arguments().get(0)));
    }

    /** The value in one of the rows that have it, and NULL in the others. */
    private Expression once(Expression value) {
        return Logic.onlyIf(
                Logic.equal(layers.rowNumber(Lists.concat(keys, List.of(value)), List.of()), Logic.number(1)), value);
    }

    /** Positions count parts of a row, and exact numbers count their last place. So for those only the last division rounds. */
    private Expression percentile(Expression value, BigDecimal fraction) {
        Expression steps =
                Logic.number(BigDecimal.ONE.movePointRight(fraction.scale()).longValueExact());
        Expression share = Logic.number(fraction.unscaledValue().longValueExact());
        Map<String, Expression> row = Map.of(
                "x",
                value,
                "steps",
                steps,
                "share",
                share,
                "place",
                layers.rowNumber(keys, List.of(SortKey.ascending(value))),
                "n",
                layers.count(value, Over.all(keys)));
        Reference below = aggregated("max(case when place - 1 = div(share * (n - 1), steps) then x end)", row);
        Reference above =
                aggregated("max(case when place - 1 = div(share * (n - 1) + steps - 1, steps) then x end)", row);
        Expression past = Snippet.compile(
                "share * (n - 1) % steps", Map.of("share", share, "steps", steps, "n", aggregated("count(x)", row)));
        String formula = value.type().equals(Type.DOUBLE)
                ? "case when below = above then below else (below * (steps - past) + above * past) / steps end"
                : "case when below = above then cast(below as double) else (round(below * unit) * (steps - past) + round(above * unit) * past) / (steps * unit) end";
        Literal unit = new Literal(Double.parseDouble("1e" + value.type().scale()), Type.DOUBLE);
        return Snippet.compile(
                formula, Map.of("below", below, "above", above, "steps", steps, "past", past, "unit", unit));
    }

    private Reference aggregated(String snippet, Map<String, Expression> names) {
        Aggregate aggregate = (Aggregate) Snippet.compile(snippet, names);
        Reference column = parts.column("part", aggregate.type());
        plain.put(column, aggregate);
        return column;
    }
}
