package dev.loadstar.internal.run;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.plan.step.Examples;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Example rows, with the columns that are worth showing. */
record ExampleTable(List<String> columns, List<List<@Nullable Object>> rows) {
    static final ExampleTable NONE = new ExampleTable(List.of(), List.of());

    private static final int MOST_OPTIONAL_COLUMNS = 6;

    static ExampleTable fetch(Session session, Examples examples) {
        return fetch(session, examples.query(), examples);
    }

    /** The same, by another form of their query. */
    static ExampleTable fetch(Session session, Sql query, Examples examples) {
        List<Row> rows = session.query(query, Lists.map(examples.columns(), Column::type));
        List<Integer> shown = IntStream.range(0, examples.columns().size())
                .filter(column -> column < examples.always() || differs(rows, examples.grouping(), column))
                .limit((long) examples.always() + MOST_OPTIONAL_COLUMNS)
                .boxed()
                .toList();
        List<List<@Nullable Object>> values = new ArrayList<>();
        for (Row row : rows) {
            List<@Nullable Object> cells = new ArrayList<>();
            shown.forEach(column -> cells.add(row.values().get(column)));
            values.add(cells);
        }
        return new ExampleTable(
                Lists.map(shown, column -> examples.columns().get(column).name().replaceFirst("^_", "")), values);
    }

    /** The rows as aligned lines, each of which starts with a line break. */
    String text() {
        return rows.isEmpty() ? "" : Values.table(columns, rows);
    }

    private static boolean differs(List<Row> rows, int grouping, int column) {
        return IntStream.range(1, rows.size()).anyMatch(i -> {
            List<@Nullable Object> previous = rows.get(i - 1).values();
            List<@Nullable Object> current = rows.get(i).values();
            return previous.subList(0, grouping).equals(current.subList(0, grouping))
                    && !Objects.equals(previous.get(column), current.get(column));
        });
    }
}
