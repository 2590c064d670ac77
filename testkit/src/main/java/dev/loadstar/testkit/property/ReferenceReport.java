package dev.loadstar.testkit.property;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.model.Question;
import dev.loadstar.testkit.property.RandomCinema.Sale;
import dev.loadstar.testkit.property.RandomShops.NamedRow;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A manager's question about {@link RandomCinema}, and its answer in plain Java. Each group is a row with its {@code by} values. */
final class ReferenceReport {
    /** A condition as it is written, the role that all of its columns are of, if any, and its meaning. */
    record Where(String text, String role, Predicate<NamedRow> holds) {}

    private final RandomCinema star;
    private final List<ReferenceMetric> metrics;
    private final List<String> by;
    private final List<Where> where;
    private final Map<Sale, List<NamedRow>> reached;
    private final List<NamedRow> days;
    private final LocalDate latest;
    private final Map<List<String>, Map<NamedRow, NavigableSet<LocalDate>>> periods = new HashMap<>();

    ReferenceReport(RandomCinema star, List<ReferenceMetric> metrics, List<String> by, List<Where> where) {
        this.star = star;
        this.metrics = metrics;
        this.by = by;
        this.where = where;
        reached = Maps.of(star.sales, star::reach);
        days = RandomCinema.FIRST_DAY
                .datesUntil(RandomCinema.LAST_DAY.plusDays(1))
                .map(RandomCinema::ofDay)
                .filter(day -> passes(day, true))
                .toList();
        latest = star.sales.stream()
                .flatMap(sale -> Stream.ofNullable(sale.day()))
                .max(Comparator.naturalOrder())
                .orElseThrow();
    }

    /** Takes the column whose role is filled, which must be the only one of that role. */
    List<List<@Nullable Object>> rows(Optional<String> filled, boolean totals) {
        Set<NamedRow> groups = new HashSet<>(by.isEmpty() ? List.of(new NamedRow()) : List.of());
        Set<NamedRow> others = reached.values().stream()
                .flatMap(List::stream)
                .map(row -> only(row, Lists.filter(by, column -> !isOfDay(column))))
                .collect(Collectors.toSet());
        for (ReferenceMetric metric : metrics) {
            if (metric.steps().isEmpty()) {
                reached.values().stream()
                        .flatMap(List::stream)
                        .filter(row -> passes(row, true) && passes(row, false))
                        .forEach(row -> groups.add(only(row, by)));
                continue;
            }
            periods(by)
                    .forEach((period, own) -> others.stream()
                            .map(other -> both(period, other))
                            .filter(group -> !own.first().isAfter(latest)
                                    && !counted(dated(metric, group), group).isEmpty())
                            .forEach(groups::add));
        }
        filled.ifPresent(column -> fill(groups, column));
        for (int level = 0; totals && level < by.size(); level++) {
            List<String> leading = by.subList(0, level);
            groups.addAll(
                    level == 0
                            ? List.of(new NamedRow())
                            : Lists.map(
                                    Lists.filter(groups, group -> group.size() == by.size()),
                                    group -> only(group, leading)));
        }
        return groups.stream()
                .sorted(this::compare)
                .map(group -> row(group, totals))
                .toList();
    }

    private void fill(Set<NamedRow> groups, String column) {
        List<NamedRow> members;
        if (isOfDay(column)) {
            members = periods(List.of(column)).keySet().stream()
                    .sorted(this::compare)
                    .toList();
            List<Integer> seen = groups.stream()
                    .map(group -> only(group, List.of(column)))
                    .map(members::indexOf)
                    .filter(place -> place >= 0)
                    .sorted()
                    .toList();
            members = seen.isEmpty() ? List.of() : members.subList(seen.get(0), seen.get(seen.size() - 1) + 1);
        } else {
            members = star.members(column).stream()
                    .map(value -> {
                        NamedRow member = new NamedRow();
                        member.put(column, value);
                        return member;
                    })
                    .toList();
        }
        List<String> rest = Lists.filter(by, other -> !other.equals(column));
        for (NamedRow other :
                rest.isEmpty() ? List.of(new NamedRow()) : Lists.map(groups, group -> only(group, rest))) {
            members.forEach(member -> groups.add(both(other, member)));
        }
    }

    private List<@Nullable Object> row(NamedRow group, boolean asText) {
        List<@Nullable Object> row = new ArrayList<>();
        for (String column : by) {
            Object value = group.get(column);
            row.add(!group.containsKey(column) ? Question.ALL : asText && value != null ? value.toString() : value);
        }
        for (ReferenceMetric metric : metrics) {
            NamedRow own = metric.total()
                    .map(named -> only(group, Lists.filter(named, group::containsKey)))
                    .orElse(group);
            List<Sale> dated = dated(metric, own);
            row.add(metric.over(counted(dated, own), dated));
        }
        return row;
    }

    /** The sales whose days count in a group. */
    private List<Sale> dated(ReferenceMetric metric, NamedRow group) {
        List<String> columns = Lists.filter(by, column -> isOfDay(column) && group.containsKey(column));
        if (metric.steps().isEmpty()) {
            return Lists.filter(
                    star.sales,
                    sale -> passes(RandomCinema.ofDay(sale.day()), true)
                            && only(RandomCinema.ofDay(sale.day()), columns).equals(only(group, columns)));
        }
        Predicate<LocalDate> counts =
                metric.days(periods(columns).getOrDefault(only(group, columns), new TreeSet<>()), latest);
        return Lists.filter(star.sales, sale -> sale.day() != null && counts.test(sale.day()));
    }

    private Map<Sale, List<NamedRow>> counted(List<Sale> dated, NamedRow group) {
        List<String> columns = Lists.filter(group.keySet(), column -> !isOfDay(column));
        Map<Sale, List<NamedRow>> rows = Maps.of(
                dated,
                sale -> Lists.filter(
                        Maps.get(reached, sale),
                        row -> passes(row, false) && only(row, columns).equals(only(group, columns))));
        rows.values().removeIf(List::isEmpty);
        return rows;
    }

    private Map<NamedRow, NavigableSet<LocalDate>> periods(List<String> columns) {
        return periods.computeIfAbsent(
                Lists.filter(columns, ReferenceReport::isOfDay),
                own -> days.stream()
                        .collect(Collectors.groupingBy(
                                day -> only(day, own),
                                Collectors.mapping(
                                        day -> (LocalDate) day.get("day.date"),
                                        Collectors.toCollection(TreeSet::new)))));
    }

    private boolean passes(NamedRow row, boolean ofDay) {
        return where.stream()
                .filter(condition -> condition.role().equals("day") == ofDay)
                .allMatch(condition -> condition.holds().test(row));
    }

    /** Subtotals come after their rows, and NULL after every value. */
    private int compare(NamedRow left, NamedRow right) {
        return by.stream()
                .mapToInt(column -> place(left, column).compareTo(place(right, column)))
                .filter(sign -> sign != 0)
                .findFirst()
                .orElse(0);
    }

    private static String place(NamedRow group, String column) {
        Object value = group.get(column);
        if (value == null) {
            return group.containsKey(column) ? "b" : "c";
        }
        return !column.equals("day.weekday")
                ? "a" + value
                : value.equals(RandomCinema.UNKNOWN)
                        ? "b"
                        : "a"
                                + DayOfWeek.valueOf(value.toString().toUpperCase(Locale.ROOT))
                                        .getValue();
    }

    static boolean isOfDay(String column) {
        return column.startsWith("day.");
    }

    private static NamedRow only(NamedRow row, Collection<String> columns) {
        NamedRow kept = new NamedRow();
        columns.forEach(column -> kept.put(column, row.get(column)));
        return kept;
    }

    private static NamedRow both(NamedRow one, NamedRow other) {
        NamedRow row = new NamedRow();
        row.putAll(one);
        row.putAll(other);
        return row;
    }
}
