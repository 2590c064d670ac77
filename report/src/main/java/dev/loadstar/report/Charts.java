package dev.loadstar.report;

import dev.loadstar.model.SavedQuery.Chart;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses how an answer is drawn. */
final class Charts {
    private static final int MOST_BARS = 60;
    private static final int MOST_METRICS = 6;

    private Charts() {}

    static Chart choose(Optional<Chart> wanted, List<ShownColumn> columns, List<List<@Nullable Object>> rows) {
        List<ShownColumn> groups =
                columns.stream().filter(column -> !column.metric()).toList();
        long metrics = columns.stream()
                .filter(column -> column.metric() && column.number())
                .count();
        boolean drawable = !groups.isEmpty() && metrics > 0;
        if (wanted.isPresent()) {
            boolean fits = wanted.get() == Chart.NUMBER ? rows.size() == 1 : drawable;
            return fits ? wanted.get() : Chart.TABLE;
        }
        if (groups.isEmpty() && rows.size() == 1) {
            return Chart.NUMBER;
        }
        if (!drawable || groups.size() > 2 || metrics > MOST_METRICS || rows.size() < 2) {
            return Chart.TABLE;
        }
        if (groups.stream().anyMatch(ShownColumn::ordered) && rows.size() > 3) {
            return Chart.LINE;
        }
        return rows.size() <= MOST_BARS ? Chart.BAR : Chart.TABLE;
    }
}
