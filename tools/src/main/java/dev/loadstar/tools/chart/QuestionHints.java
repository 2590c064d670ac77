package dev.loadstar.tools.chart;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.metric.Coverage;
import dev.loadstar.internal.metric.Coverage.Home;
import dev.loadstar.internal.metric.Coverage.Origin;
import dev.loadstar.internal.metric.Coverage.Restriction;
import dev.loadstar.internal.project.OpenWarehouse;
import dev.loadstar.model.Question;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The hints of a question of metrics. They are exact, as its columns and conditions are resolved. */
record QuestionHints(OpenWarehouse warehouse, Question question, Coverage coverage) implements QueryHints {
    @Override
    public Optional<String> name(int column) {
        Origin origin = coverage.groups().get(column);
        boolean key = origin.home() == Home.CALENDAR && origin.column().endsWith("_key");
        return Optional.of(origin.role() + "." + (key ? "date" : origin.column()));
    }

    @Override
    public boolean isOfCalendar(int column) {
        return coverage.groups().get(column).home() == Home.CALENDAR;
    }

    @Override
    public Zero zero(int column) {
        if (!coverage.isAdditive(column)) {
            return Zero.NEVER;
        }
        return coverage.isSingle(column) ? Zero.ALSO_FOR_NULL : Zero.WITHOUT_ROWS;
    }

    /** Sorting by a metric makes a ranking, unless there are several series and no limit has cut them short. */
    @Override
    public boolean ranks(Timeline timeline, List<ShownColumn> columns, List<List<@Nullable Object>> rows) {
        int first = coverage.order().get(0).column();
        boolean byMetric = first < 0 || first >= coverage.groups().size();
        return (byMetric && (timeline.split().isEmpty() || isLimited(rows.size())))
                || coverage.rankedWithin()
                        .filter(per -> !per.containsAll(timeline.indexes()))
                        .isPresent();
    }

    @Override
    public Timeline.Completeness whole(Timeline timeline, int rows, boolean truncated) {
        boolean cut = truncated || isLimited(rows);
        if (!question.having().isEmpty() || question.top().isPresent() || (cut && !isSortedBy(timeline))) {
            return (first, last) -> false;
        }
        Timeline.Completeness admitted = admitted(timeline);
        Timeline.Completeness uncut = QueryHints.beforeTheCut(timeline, rows);
        return (first, last) -> admitted.holds(first, last) && (!cut || uncut.holds(first, last));
    }

    private boolean isLimited(int rows) {
        return question.limit().filter(most -> rows >= most).isPresent();
    }

    private boolean isSortedBy(Timeline timeline) {
        List<Coverage.Key> keys = coverage.order();
        List<Coverage.Key> byTime = timeline.columns().stream()
                .filter(column -> !column.spelled())
                .sorted(Comparator.comparing(column -> Collections.max(column.parts())))
                .map(column -> new Coverage.Key(column.index(), keys.get(0).descending()))
                .toList();
        return keys.subList(0, timeline.columns().size()).equals(byTime) && timeline.followsRows();
    }

    /**
     * The periods that the question's conditions let through. If those may leave holes in the axis, the calendar or the
     * clock is asked which periods pass. An axis from any other table cannot tell, so none of its periods counts as complete.
     */
    private Timeline.Completeness admitted(Timeline timeline) {
        List<Origin> groups = coverage.groups();
        List<Origin> axis = Lists.map(timeline.indexes(), groups::get);
        List<Restriction> holes = Lists.filter(
                coverage.restrictions(),
                restriction -> restriction.columns().stream()
                        .anyMatch(column -> mayLeaveHoles(restriction, column, axis, timeline)));
        if (holes.isEmpty()) {
            return (first, last) -> true;
        }
        String role = axis.get(0).role();
        boolean askable = axis.stream().allMatch(column -> isOf(role, column))
                && timeline.split().stream().noneMatch(i -> isOf(role, groups.get(i)))
                && holes.stream().flatMap(hole -> hole.columns().stream()).allMatch(column -> isOf(role, column));
        if (!askable) {
            return (first, last) -> false;
        }
        NavigableSet<Long> periods = new TreeSet<>();
        for (List<@Nullable Object> member :
                warehouse.periods(coverage, role).fetch().rows()) {
            Iterator<@Nullable Object> values = member.iterator();
            List<@Nullable Object> row = new ArrayList<>();
            groups.forEach(column -> row.add(isOf(role, column) ? values.next() : null));
            timeline.periodOf(row).ifPresent(periods::add);
        }
        return (first, last) -> periods.subSet(first, true, last, true).size() == last - first + 1;
    }

    private static boolean isOf(String role, Origin column) {
        return column.role().equals(role)
                && column.home() != Home.OTHER
                && !column.column().endsWith("_key");
    }

    private static boolean mayLeaveHoles(Restriction restriction, Origin column, List<Origin> axis, Timeline timeline) {
        Optional<TimePart> named = TimePart.named(column.column()).map(TimePart.Named::part);
        boolean ofClock = column.home() == Home.CLOCK
                || column.type().equals(Type.TIME)
                || column.type().equals(Type.TIMESTAMP)
                || named.filter(TimePart::isOfClock).isPresent();
        boolean ofDays = column.home() == Home.CALENDAR
                || column.type().hasDate()
                || named.filter(part -> !part.isOfClock()).isPresent();
        boolean related = axis.contains(column)
                || (ofClock && timeline.has(TimePart::isOfClock))
                || (ofDays && timeline.has(part -> !part.isOfClock()));
        boolean linear = column.type().hasDate()
                || column.column().matches("(.*_)?year(_month|_quarter)?")
                || (column.home() == Home.CALENDAR && column.column().endsWith("_key"));
        boolean oneStretch = restriction.bound()
                && ((linear && timeline.scale().isLinear())
                        || (axis.equals(List.of(column)) && column.type().isNumber()));
        return related && !oneStretch;
    }
}
