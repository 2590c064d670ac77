package dev.loadstar.internal.query.random;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A query's text, and its rows for any rows around it.
 *
 * @param isOrdered whether it ends in an {@code order by}
 * @param isSimple whether it can stand in a set operation without brackets
 */
record Query(
        String text,
        List<String> names,
        List<Kind> kinds,
        Function<Row, List<List<Object>>> rows,
        boolean isOrdered,
        boolean isSimple) {
    Query written(String other, boolean simple) {
        return new Query(other, names, kinds, rows, isOrdered, simple);
    }

    /** Its rows in a {@code from}, where its text and its columns' names are those given. */
    From as(String item, String alias, List<String> columns) {
        List<Term> terms = IntStream.range(0, kinds.size())
                .mapToObj(i -> new Term(
                        alias + "." + columns.get(i),
                        kinds.get(i),
                        row -> row.tables().containsKey(alias)
                                ? row.tables().get(alias).get(i)
                                : null))
                .toList();
        return new From(
                item,
                terms,
                outer -> rows.apply(outer).stream()
                        .map(values -> outer.with(Map.of(alias, values)))
                        .toList());
    }

    /** The rows of a whole query. Without an order, they go by their own columns. */
    List<List<Object>> result() {
        if (isOrdered) {
            return rows.apply(Row.NONE);
        }
        From all = as("", "result", names);
        return all.rows().apply(Row.NONE).stream()
                .sorted(Sort.ascending(all.columns()))
                .map(row -> row.values(all.columns()))
                .toList();
    }
}
