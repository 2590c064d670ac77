package dev.loadstar.report;

import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.model.MetricFormat;
import dev.loadstar.state.RunHistory;
import dev.loadstar.state.RunHistory.Run;
import dev.loadstar.state.RunHistory.TableStatus;
import dev.loadstar.tools.catalog.Entity;
import dev.loadstar.tools.chart.Chart;
import dev.loadstar.tools.chart.ChartData;
import dev.loadstar.tools.chart.Labels;
import dev.loadstar.tools.chart.ShownColumn;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The past runs, as the pages show them. */
record Builds(RunHistory history) {
    private static final ShownColumn RUN =
            new ShownColumn("run", false, true, true, Optional.empty(), Optional.empty());

    Optional<Run> last() {
        return history.runs().stream().reduce((earlier, later) -> later);
    }

    /** The run that published the star as it stands. */
    Optional<Run> lastGood() {
        return history.earlier().values().stream().filter(Run::succeeded).max(Comparator.comparingLong(Run::number));
    }

    List<Run> newestFirst() {
        List<Run> runs = new ArrayList<>(history.runs());
        Collections.reverse(runs);
        return runs;
    }

    boolean loadedNothing(Run run) {
        return history.loads().values().stream().noneMatch(load -> load.run() == run.number());
    }

    List<LoadBreakdown> breakdowns(List<Entity> entities) {
        return entities.stream()
                .flatMap(entity -> Stream.ofNullable(history.loads().get(entity.table()))
                        .map(load -> LoadBreakdown.of(entity, load)))
                .toList();
    }

    /** Whether there are enough runs to draw a chart. */
    boolean hasTrend() {
        return good().count() > 1;
    }

    Map<String, Object> durations() {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        history.runs().forEach(run -> run.seconds().ifPresent(seconds -> rows.add(row(run.number(), seconds))));
        return ChartData.fields(List.of(RUN, metric("duration", "#,##0.00 s")), rows, Chart.BAR);
    }

    Map<String, Object> sizes(List<Entity> entities) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        good().forEach(run -> entities.stream()
                .map(Entity::table)
                .filter(run.sizes()::containsKey)
                .forEach(table -> rows.add(row(run.number(), table, run.sizes().get(table)))));
        ShownColumn table = new ShownColumn("table", false, false, false, Optional.empty(), Optional.empty());
        return ChartData.fields(List.of(RUN, table, metric("rows", "#,##0")), rows, Chart.LINE);
    }

    /** The checks that only warn, and that the star failed after a run, in some of its tables. */
    List<String> failing(Run run, Predicate<String> tables) {
        return statuses(run).entrySet().stream()
                .filter(table -> tables.test(table.getKey()))
                .flatMap(table -> table.getValue().failing().stream().map(check -> check + " in " + table.getKey()))
                .toList();
    }

    List<String> failing(Run run) {
        return failing(run, table -> true);
    }

    /** Whether it is from an earlier release, which kept no record of the checks that only warn. */
    boolean predatesStatuses(Run run) {
        return run.succeeded() && statuses(run).isEmpty();
    }

    /** How a table stands now. */
    Optional<TableStatus> status(String table) {
        return lastGood().map(run -> statuses(run).get(table));
    }

    private Map<String, TableStatus> statuses(Run run) {
        return history.statuses().getOrDefault(run.number(), Map.of());
    }

    /** The CSS class of its badge. {@code warns} says that the model has checks that only warn, which an old run may have failed unrecorded. */
    String tone(Run run, boolean warns) {
        if (!run.succeeded()) {
            return run.status().equals("failed") ? "bad" : "warn";
        }
        if (!failing(run).isEmpty()) {
            return "warn";
        }
        return history.wasSelective(run) || (warns && predatesStatuses(run)) ? "" : "good";
    }

    String outcome(Run run) {
        if (!run.succeeded()) {
            return Labels.label(run.status());
        }
        int failing = failing(run).size();
        if (failing > 0) {
            return "Published with " + Counts.of(failing, "failing check");
        }
        return history.wasSelective(run) ? "Built some tables" : "Succeeded";
    }

    private Stream<Run> good() {
        return history.runs().stream().filter(Run::succeeded);
    }

    private static List<@Nullable Object> row(@Nullable Object... values) {
        return Arrays.asList(values);
    }

    private static ShownColumn metric(String name, String format) {
        return new ShownColumn(name, true, true, false, Optional.of(new MetricFormat(format)), Optional.empty());
    }
}
