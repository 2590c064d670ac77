package dev.loadstar.internal.query.rewrite;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.query.Order;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Select;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Shortens the sorts that have very many texts as keys, as the ties of a wide table do. The last keys give way to a row's rank in them. */
final class WideSorts {
    /** One engine sorts by some 60 texts, of a window's partition and its order together. */
    private static final int MOST_IN_ORDER = 40;

    private static final int MOST_IN_PARTITION = 20;

    private final Layers layers;

    private WideSorts(Parts parts, Rel input) {
        layers = new Layers(parts, input);
    }

    /** Takes a node whose windows have their ties in their orders. */
    static Rel of(Rel node, Parts parts) {
        if (node instanceof Rel.Window window) {
            WideSorts sorts = new WideSorts(parts, window.input());
            Map<Expression.Reference, WindowCall> calls =
                    Maps.mapValues(window.calls(), call -> call.with(sorts.shortened(call.over())));
            return new Rel.Window(sorts.layers.rows(), calls, window.ties());
        }
        if (node instanceof Rel.Limit limit) {
            WideSorts sorts = new WideSorts(parts, limit.input());
            Order order = sorts.shortened(limit.order());
            return new Rel.Limit(sorts.layers.rows(), order, limit.count());
        }
        return node;
    }

    /** The same for the order of a whole query. */
    static Select of(Select select, Parts parts) {
        WideSorts sorts = new WideSorts(parts, select.rows());
        Order order = sorts.shortened(select.order());
        return new Select(select.shared(), sorts.layers.rows(), select.columns(), order);
    }

    private Over shortened(Over over) {
        List<SortKey> partition = shortened(Lists.map(over.partition(), SortKey::ascending), MOST_IN_PARTITION);
        return new Over(Lists.map(partition, SortKey::value), shortened(over.order(), MOST_IN_ORDER), over.frame());
    }

    private Order shortened(Order order) {
        List<SortKey> keys = shortened(order.all(), MOST_IN_ORDER);
        return keys.equals(order.all()) ? order : new Order(keys, List.of());
    }

    private List<SortKey> shortened(List<SortKey> keys, int most) {
        int[] texts = IntStream.range(0, keys.size())
                .filter(i -> keys.get(i).value().type().equals(Type.TEXT))
                .toArray();
        if (texts.length <= most) {
            return keys;
        }
        int cut = texts[Math.max(0, texts.length - MOST_IN_ORDER)];
        Expression rank = layers.add(
                WindowCall.of(WindowCall.Function.DENSE_RANK, Over.ordered(List.of(), keys.subList(cut, keys.size()))));
        return shortened(Lists.concat(keys.subList(0, cut), List.of(SortKey.ascending(rank))), most);
    }
}
