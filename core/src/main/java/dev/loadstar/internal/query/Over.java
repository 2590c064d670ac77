package dev.loadstar.internal.query;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import java.util.List;
import java.util.function.UnaryOperator;

/** A window: which rows belong together, their order, and each row's frame. */
public record Over(List<Expression> partition, List<SortKey> order, Frame frame) {
    public static Over all(List<Expression> partition) {
        return ordered(partition, List.of());
    }

    public static Over ordered(List<Expression> partition, List<SortKey> order) {
        return new Over(partition, order, Frame.WHOLE);
    }

    public Over with(Frame other) {
        return new Over(partition, order, other);
    }

    public Over thenBy(List<Expression> ties) {
        return new Over(partition, Lists.concat(order, Lists.map(ties, SortKey::ascending)), frame);
    }

    public Over map(UnaryOperator<Expression> change) {
        return new Over(Lists.map(partition, change), SortKey.map(order, change), frame);
    }
}
