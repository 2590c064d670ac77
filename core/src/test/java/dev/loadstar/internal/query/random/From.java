package dev.loadstar.internal.query.random;

import dev.loadstar.internal.base.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** A {@code from}, with its columns in the order in which they break ties. */
record From(String text, List<Term> columns, Function<Row, List<Row>> rows) {
    static final From NOTHING = new From("", List.of(), outer -> List.of(outer));

    /** Takes the words between the two sides, and those after them. */
    From join(String join, From right, String after, Term on, Dice dice) {
        return new From(text + join + right.text + after, Lists.concat(columns, right.columns), outer -> {
            List<Row> others = right.rows.apply(outer);
            boolean[] matched = new boolean[others.size()];
            List<Row> pairs = new ArrayList<>();
            for (Row left : rows.apply(outer)) {
                dice.work(others.size());
                int before = pairs.size();
                for (int i = 0; i < others.size(); i++) {
                    Row pair = left.with(others.get(i).tables());
                    if (on.holds(pair)) {
                        pairs.add(pair);
                        matched[i] = true;
                    }
                }
                if (pairs.size() == before && (join.contains("left") || join.contains("full"))) {
                    pairs.add(left);
                }
            }
            if (join.contains("right") || join.contains("full")) {
                IntStream.range(0, others.size()).filter(i -> !matched[i]).forEach(i -> pairs.add(others.get(i)));
            }
            return pairs;
        });
    }
}
