package dev.loadstar.tools.compare;

import dev.loadstar.compare.Comparison;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds rows that two warehouses do not share, in bounded memory: rows are summed into buckets by their hash, and only
 * those of the first buckets that differ are fetched.
 */
record RowDifferences(String table, List<Column> columns, Session left, Session right) {
    private static final int BUCKET_BITS = 18;
    private static final int MOST = 5;

    List<Comparison.Difference> find() {
        long[] sums = new long[1 << BUCKET_BITS];
        // The same for all rows as far as each column. The first of these, for no column, counts them.
        long[] prefixes = new long[columns.size() + 1];
        BiConsumer<Row, Long> sum = (row, sign) -> {
            sums[bucket(row)] += sign * Checksum.hash(row);
            long hash = Checksum.START;
            for (int i = 0; i < columns.size(); i++) {
                hash = Checksum.extend(hash, row.values().get(i));
                prefixes[i + 1] += sign * hash;
            }
            prefixes[0] += sign;
        };
        scan(left, row -> sum.accept(row, 1L));
        scan(right, row -> sum.accept(row, -1L));
        String remark = IntStream.range(0, prefixes.length)
                .filter(i -> prefixes[i] != 0)
                .mapToObj(i -> i == 0
                        ? "; the numbers of rows differ"
                        : remark(columns.get(i - 1).name()))
                .findFirst()
                .orElse("");
        Set<Integer> differing = IntStream.range(0, sums.length)
                .filter(bucket -> sums[bucket] != 0)
                .limit(2L * MOST)
                .boxed()
                .collect(Collectors.toSet());
        Map<String, Long> surplus = new TreeMap<>();
        BiConsumer<Row, Long> count = (row, sign) -> {
            if (differing.contains(bucket(row))) {
                surplus.merge(describe(columns, row), sign, Long::sum);
            }
        };
        scan(left, row -> count.accept(row, 1L));
        scan(right, row -> count.accept(row, -1L));
        String first = left.backend().name();
        String second = right.backend().name();
        return surplus.entrySet().stream()
                .filter(row -> row.getValue() != 0)
                .limit(2L * MOST)
                .map(row -> new Comparison.Difference(
                        table,
                        row.getValue() > 0 ? first : second,
                        row.getValue() > 0 ? second : first,
                        row.getKey() + remark))
                .toList();
    }

    private void scan(Session session, Consumer<Row> sink) {
        session.stream(Checksum.select(table, columns), Checksum.types(columns), sink);
    }

    private static int bucket(Row row) {
        return (int) (Checksum.hash(row) >>> (Long.SIZE - BUCKET_BITS));
    }

    /** What follows a row, to name the first column in which the backends differ. */
    static String remark(String column) {
        return "; differs first in " + column;
    }

    static String describe(List<Column> columns, Row row) {
        return IntStream.range(0, columns.size())
                .mapToObj(i ->
                        columns.get(i).name() + "=" + Values.show(row.values().get(i)))
                .collect(Collectors.joining(", "));
    }
}
