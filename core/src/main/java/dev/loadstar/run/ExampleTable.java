package dev.loadstar.run;

import dev.loadstar.plan.Examples;
import dev.loadstar.session.Row;
import dev.loadstar.session.Session;
import dev.loadstar.type.Column;
import dev.loadstar.type.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Example rows, laid out for a message. */
final class ExampleTable {
    private static final int MOST_OPTIONAL_COLUMNS = 6;

    private ExampleTable() {}

    /** The rows as aligned lines, each of which starts with a line break. */
    static String of(Session session, Examples examples) {
        List<Row> rows = session.query(
                examples.query(), examples.columns().stream().map(Column::type).toList());
        List<Integer> shown = IntStream.range(0, examples.columns().size())
                .filter(column -> column < examples.always() || differs(rows, examples.grouping(), column))
                .limit((long) examples.always() + MOST_OPTIONAL_COLUMNS)
                .boxed()
                .toList();
        List<List<String>> lines = new ArrayList<>();
        lines.add(shown.stream()
                .map(column -> examples.columns().get(column).name().replaceFirst("^_", ""))
                .toList());
        rows.forEach(row -> lines.add(shown.stream()
                .map(column -> Values.show(row.values().get(column)))
                .toList()));
        int[] widths = IntStream.range(0, shown.size())
                .map(column -> lines.stream()
                        .mapToInt(line -> line.get(column).length())
                        .max()
                        .orElse(0))
                .toArray();
        StringBuilder table = new StringBuilder();
        for (List<String> line : lines) {
            StringBuilder text = new StringBuilder("\n  ");
            for (int column = 0; column < widths.length; column++) {
                text.append("  ")
                        .append(line.get(column))
                        .append(" ".repeat(widths[column] - line.get(column).length()));
            }
            table.append(text.toString().stripTrailing());
        }
        return table.toString();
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
