package dev.loadstar.internal.query.random;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * All that a value can depend on.
 *
 * @param tables by alias, the values of this row and of the rows around it. A side that an outer join has padded is missing
 * @param group the rows that aggregates see
 * @param all the rows that windows see, in the order that breaks their ties
 * @param place this row's among those
 */
record Row(Map<String, List<Object>> tables, List<Row> group, List<Row> all, int place) {
    static final Row NONE = new Row(Map.of(), List.of(), List.of(), 0);

    Row with(Map<String, List<Object>> more) {
        Map<String, List<Object>> both = new HashMap<>(tables);
        both.putAll(more);
        return new Row(both, List.of(), List.of(), 0);
    }

    Row standingFor(List<Row> rows) {
        return new Row(tables, rows, List.of(), 0);
    }

    static List<Row> placed(List<Row> rows) {
        return IntStream.range(0, rows.size())
                .mapToObj(i -> new Row(rows.get(i).tables, rows.get(i).group, rows, i))
                .toList();
    }

    List<Object> values(List<Term> terms) {
        return terms.stream().map(term -> term.of(this)).toList();
    }
}
