package dev.loadstar.internal.query.random;

import java.util.List;
import java.util.OptionalInt;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** An {@code order by}, a {@code limit} and an {@code offset}, each of which may be missing. */
record Ending(List<Sort> order, OptionalInt limit, int offset) {
    static Ending random(Supplier<Term> key, boolean ofOneRow, Dice dice) {
        boolean limited = ofOneRow || dice.adds(Dice.Feature.LIMIT);
        List<Sort> order =
                dice.chance(limited ? 80 : 25) ? dice.several(1, 2, () -> Sort.random(key.get(), dice)) : List.of();
        int offset = limited && dice.chance(30) ? dice.between(1, 2) : 0;
        if (ofOneRow) {
            return new Ending(order, OptionalInt.of(1), offset);
        }
        return new Ending(
                order,
                limited && (offset == 0 || dice.chance(70))
                        ? OptionalInt.of(dice.pick(0, 1, 2, 2, 3, 3, 5, 5))
                        : OptionalInt.empty(),
                offset);
    }

    String text() {
        return Sort.clause(order)
                + (limit.isPresent() ? " limit " + limit.getAsInt() : "")
                + (offset > 0 ? " offset " + offset : "");
    }

    /** Takes the rows in the order that breaks ties. */
    List<List<Object>> apply(Stream<Row> rows, List<Term> shown) {
        return rows.sorted(Sort.by(order))
                .skip(offset)
                .limit(limit.orElse(Integer.MAX_VALUE))
                .map(row -> row.values(shown))
                .toList();
    }
}
