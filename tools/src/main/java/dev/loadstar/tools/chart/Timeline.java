package dev.loadstar.tools.chart;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An answer's rows along a time axis.
 *
 * @param columns those that together give a row's period
 * @param split the other groupings, which tell the series apart
 * @param periods by the number of each period that has any, its rows. A row on the unknown member is in none
 * @param splitByTime whether a series is itself a period, and so has no values before or after it
 */
record Timeline(
        List<TimeColumn> columns,
        List<Integer> split,
        Scale scale,
        NavigableMap<Long, List<Integer>> periods,
        boolean splitByTime) {
    /** A longer axis gets only the first and the last period of each empty stretch, which draws the same line. */
    private static final int MOST_PERIODS = 3000;

    /** The parts that can make one axis: those that it needs, and all that it may have. */
    private record Grain(Set<TimePart> needed, Set<TimePart> allowed) {
        static Grain of(TimePart... parts) {
            return new Grain(Set.of(parts), Set.of(parts));
        }
    }

    private static final List<Grain> GRAINS = List.of(
            new Grain(Set.of(TimePart.DATE), EnumSet.allOf(TimePart.class)),
            new Grain(Set.of(TimePart.YEAR, TimePart.MONTH, TimePart.DAY), EnumSet.allOf(TimePart.class)),
            Grain.of(TimePart.ISO_YEAR, TimePart.WEEK),
            new Grain(Set.of(TimePart.YEAR, TimePart.MONTH), Set.of(TimePart.YEAR, TimePart.QUARTER, TimePart.MONTH)),
            Grain.of(TimePart.YEAR, TimePart.QUARTER),
            new Grain(Set.of(TimePart.MONTH), Set.of(TimePart.QUARTER, TimePart.MONTH)),
            Grain.of(TimePart.WEEKDAY),
            Grain.of(TimePart.HOUR, TimePart.MINUTE));

    /** Tells whether no filter or limit took rows from some periods. Only then does a missing group mean zero. */
    interface Completeness {
        boolean holds(long first, long last);
    }

    /** Of the axes that the groupings can make, the one with the most periods. */
    static Optional<Timeline> of(List<ShownColumn> shown, List<List<@Nullable Object>> rows, QueryHints hints) {
        List<Integer> groups = IntStream.range(0, shown.size())
                .filter(i -> !shown.get(i).metric())
                .boxed()
                .toList();
        List<TimeColumn> times = groups.stream()
                .flatMap(i -> TimeColumn.of(i, hints.name(i).orElse(shown.get(i).name()), rows).stream())
                .toList();
        return times.stream()
                .flatMap(column -> Stream.concat(Stream.of(List.of(column)), combinations(column.family(), times)))
                .distinct()
                .flatMap(columns -> along(columns, groups, times, rows, hints).stream())
                .max(Comparator.comparingInt((Timeline line) -> line.periods.size())
                        .thenComparingInt(line -> line.columns.size()));
    }

    /** The sets of one family's columns that can make an axis. A date also pairs with a clock of another role. */
    private static Stream<List<TimeColumn>> combinations(String family, List<TimeColumn> times) {
        List<TimeColumn> own = Lists.filter(times, column -> column.family().equals(family));
        List<TimeColumn> clock = Lists.filter(times, TimeColumn::isOfClock);
        boolean takesClock = Scale.hasDate(parts(own))
                && parts(own).stream().noneMatch(TimePart::isOfClock)
                && clock.stream().map(TimeColumn::family).distinct().count() == 1;
        List<TimeColumn> all =
                takesClock ? Stream.concat(own.stream(), clock.stream()).toList() : own;
        return GRAINS.stream()
                .flatMap(grain -> Stream.of(
                                Lists.filter(all, column -> grain.allowed().containsAll(column.parts())))
                        .filter(columns -> parts(columns).containsAll(grain.needed())));
    }

    private static Set<TimePart> parts(List<TimeColumn> columns) {
        Set<TimePart> parts = EnumSet.noneOf(TimePart.class);
        columns.forEach(column -> parts.addAll(column.parts()));
        return parts;
    }

    /** Empty if a value is no time, or if a series would have two rows in one period. */
    private static Optional<Timeline> along(
            List<TimeColumn> columns,
            List<Integer> groups,
            List<TimeColumn> times,
            List<List<@Nullable Object>> rows,
            QueryHints hints) {
        Predicate<Integer> apart = i -> columns.stream().noneMatch(column -> column.index() == i);
        List<Integer> split = Lists.filter(groups, apart);
        List<Optional<Map<TimePart, Long>>> values = Lists.map(rows, row -> read(columns, row));
        List<Map<TimePart, Long>> known =
                values.stream().flatMap(Optional::stream).distinct().toList();
        if (known.isEmpty()) {
            return Optional.empty();
        }
        try {
            Scale scale = Scale.of(
                    columns,
                    known,
                    columns.stream()
                            .anyMatch(column -> column.named().equals(Optional.of(TimePart.DATE))
                                    && hints.isOfCalendar(column.index())));
            NavigableMap<Long, List<Integer>> periods = new TreeMap<>();
            Set<List<?>> cells = new HashSet<>();
            for (int i = 0; i < rows.size(); i++) {
                if (values.get(i).isPresent()) {
                    long period = scale.number().applyAsLong(values.get(i).get());
                    if (!cells.add(List.of(period, Lists.map(split, rows.get(i)::get)))) {
                        return Optional.empty();
                    }
                    periods.computeIfAbsent(period, any -> new ArrayList<>()).add(i);
                }
            }
            return Optional.of(new Timeline(
                    columns,
                    split,
                    scale,
                    periods,
                    times.stream()
                            .anyMatch(column -> apart.test(column.index())
                                    && (column.parts().contains(TimePart.YEAR)
                                            || column.parts().contains(TimePart.ISO_YEAR)
                                            || column.parts().contains(TimePart.DATE)))));
        } catch (DateTimeException noTime) {
            return Optional.empty();
        }
    }

    private static Optional<Map<TimePart, Long>> read(List<TimeColumn> columns, List<@Nullable Object> row) {
        Map<TimePart, Long> value = new EnumMap<>(TimePart.class);
        for (TimeColumn column : columns) {
            Map<TimePart, Long> told = column.read(row.get(column.index()));
            if (told.isEmpty()) {
                return Optional.empty();
            }
            // A column of months' first days may stand beside one of days.
            told.forEach((part, number) -> value.merge(part, number, Math::max));
        }
        return Optional.of(value);
    }

    /** The period of a row that has the answer's groupings. */
    Optional<Long> periodOf(List<@Nullable Object> row) {
        return read(columns, row).map(scale.number()::applyAsLong);
    }

    List<Integer> indexes() {
        return Lists.map(columns, TimeColumn::index);
    }

    boolean has(Predicate<TimePart> part) {
        return parts(columns).stream().anyMatch(part);
    }

    /** Whether the rows come in the order of time, or in its reverse. */
    boolean followsRows() {
        return follows(List.copyOf(periods.values()))
                || follows(List.copyOf(periods.descendingMap().values()));
    }

    private static boolean follows(List<List<Integer>> periods) {
        List<Integer> rows = periods.stream().flatMap(List::stream).toList();
        return rows.equals(rows.stream().sorted().toList());
    }

    /** The axis as {@code loadstar.chart} takes it. */
    Map<String, @Nullable Object> fields(Completeness whole) {
        boolean even = periods.lastKey() - periods.firstKey() < MOST_PERIODS;
        List<Object> places = new ArrayList<>();
        for (long period : periods.keySet()) {
            places.add(place(period, whole.holds(period, period)));
            long first = period + 1;
            long last = Optional.ofNullable(periods.higherKey(period)).orElse(first) - 1;
            if (even) {
                for (long empty = first; empty <= last; empty++) {
                    places.add(place(empty, whole.holds(empty, empty)));
                }
            } else if (first <= last) {
                boolean all = whole.holds(first, last);
                Stream.of(first, last).distinct().forEach(empty -> places.add(place(empty, all)));
            }
        }
        return Json.object(
                "columns", indexes(),
                "split", split,
                "splitByTime", splitByTime,
                "dates", scale.kind() == Scale.Kind.DATES,
                "even", even,
                "places", places);
    }

    private Object place(long period, boolean whole) {
        return Json.object(
                "label", scale.label().apply(period),
                "at", scale.start().applyAsLong(period),
                "rows", periods.getOrDefault(period, List.of()),
                "whole", whole);
    }
}
