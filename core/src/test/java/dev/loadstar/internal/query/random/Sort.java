package dev.loadstar.internal.query.random;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;

/** One key of an order. Every sort of the reference is stable, so ties stay in the order that the rows came in. */
record Sort(Term key, boolean descending, boolean nullsFirst) {
    static Sort random(Term key, Dice dice) {
        return new Sort(key, dice.chance(40), dice.chance(25));
    }

    static Comparator<Row> by(List<Sort> sorts) {
        Comparator<Row> order = Comparator.comparingInt(any -> 0);
        for (Sort sort : sorts) {
            order = order.thenComparing(sort.key::of, sort::compare);
        }
        return order;
    }

    static Comparator<Row> ascending(List<Term> keys) {
        return by(keys.stream().map(key -> new Sort(key, false, false)).toList());
    }

    int compare(Object one, Object other) {
        if (one == null || other == null) {
            return Boolean.compare(one == null, other == null) * (nullsFirst ? -1 : 1);
        }
        return descending ? Kind.compare(other, one) : Kind.compare(one, other);
    }

    static String clause(List<Sort> sorts) {
        return sorts.isEmpty()
                ? ""
                : sorts.stream()
                        .map(sort -> sort.key.text()
                                + (sort.descending ? " desc" : "")
                                + (sort.nullsFirst ? " nulls first" : ""))
                        .collect(Collectors.joining(", ", " order by ", ""));
    }
}
