package dev.loadstar.tools.chart;

import dev.loadstar.internal.base.Lists;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Chooses how an answer is drawn. */
final class Charts {
    private static final int MOST_BARS = 60;
    private static final int MOST_METRICS = 6;

    private Charts() {}

    static Chart choose(
            Optional<Chart> wanted,
            List<ShownColumn> columns,
            List<List<@Nullable Object>> rows,
            Optional<Timeline> timeline,
            boolean ranking) {
        List<ShownColumn> groups = Lists.filter(columns, column -> !column.metric());
        long metrics = columns.stream()
                .filter(column -> column.metric() && column.number())
                .count();
        boolean drawable = !groups.isEmpty() && metrics > 0;
        if (wanted.isPresent()) {
            boolean fits = wanted.get() == Chart.NUMBER ? rows.size() == 1 : drawable;
            // Times that cannot be put in order, or that come twice, would make a line of the rows' order.
            boolean disordered = wanted.get() == Chart.LINE
                    && timeline.isEmpty()
                    && groups.stream().anyMatch(column -> column.ordered() && !column.number());
            return fits && !disordered ? wanted.get() : Chart.TABLE;
        }
        if (groups.isEmpty() && rows.size() == 1) {
            return Chart.NUMBER;
        }
        int directions = timeline.map(line -> line.split().size() + 1).orElse(groups.size());
        if (!drawable || directions > 2 || metrics > MOST_METRICS || rows.size() < 2) {
            return Chart.TABLE;
        }
        boolean trend = timeline.filter(line ->
                        line.periods().size() > 1 && !line.columns().stream().allMatch(TimeColumn::spelled))
                .isPresent();
        if (trend && !ranking && rows.size() > 3) {
            return Chart.LINE;
        }
        return rows.size() <= MOST_BARS ? Chart.BAR : Chart.TABLE;
    }
}
