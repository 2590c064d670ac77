package dev.loadstar.internal.query;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import java.util.List;
import java.util.function.UnaryOperator;

/** One part of an order. */
public record SortKey(Expression value, boolean descending, boolean nullsFirst) {
    public static SortKey ascending(Expression value) {
        return new SortKey(value, false, false);
    }

    public static SortKey descending(Expression value) {
        return new SortKey(value, true, false);
    }

    public SortKey of(Expression other) {
        return new SortKey(other, descending, nullsFirst);
    }

    public SortKey reversed() {
        return new SortKey(value, !descending, !nullsFirst);
    }

    static List<SortKey> map(List<SortKey> keys, UnaryOperator<Expression> change) {
        return Lists.map(keys, key -> key.of(change.apply(key.value())));
    }
}
