package dev.loadstar.internal.query;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * An order that leaves nothing to the engine.
 *
 * @param ties what orders the rows that the keys do not. Those at the end that no result depends on may be dropped
 */
public record Order(List<SortKey> keys, List<Expression> ties) {
    public static final Order NONE = new Order(List.of(), List.of());

    public List<SortKey> all() {
        return Lists.concat(keys, Lists.map(ties, SortKey::ascending));
    }

    public List<Expression> values() {
        return Lists.map(all(), SortKey::value);
    }

    Order map(UnaryOperator<Expression> change) {
        return new Order(SortKey.map(keys, change), Lists.map(ties, change));
    }
}
