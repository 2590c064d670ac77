package dev.loadstar.testkit.property;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.testkit.property.RandomCinema.Sale;
import dev.loadstar.testkit.property.RandomShops.NamedRow;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.Period;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A metric of {@link RandomCinema}, and its meaning in plain Java.
 *
 * @param steps the {@code offset}, {@code cumulative} and {@code window} options that lead from the base to it, outermost first
 * @param total under {@code total()}, the columns that it names
 */
record ReferenceMetric(String name, Base base, List<String> steps, Optional<List<String>> total) {
    enum Base {
        REVENUE("sum(amount)"),
        SALES("count(*)"),
        KINDS("count(distinct kind)"),
        MEAN("avg(amount)"),
        TYPICAL("median(amount)"),
        LARGEST("max(amount)"),
        CLOSING("sum(amount), last: day"),
        HELD("sum(amount), last: day, per: kind"),
        CREDITED("sum(amount), allocate: cast"),
        WITH_ANN("sum(amount), where: film.actor.name = 'Ann'"),
        NAMES("count(distinct film.actor.name)"),
        SEATS("sum(film.seats), each: film");

        private final String written;

        Base(String written) {
            this.written = written;
        }

        ReferenceMetric metric() {
            return new ReferenceMetric(name().toLowerCase(Locale.ROOT), this, List.of(), Optional.empty());
        }

        String definition() {
            return "{fact: sale, value: " + written + "}";
        }
    }

    ReferenceMetric then(String other, String step) {
        return new ReferenceMetric(other, base, Lists.concat(List.of(step), steps), total);
    }

    boolean hasStretch() {
        return steps.stream().anyMatch(step -> !step.startsWith("offset"));
    }

    /** Whether a sale's day counts in a period, given the fact's last day. */
    Predicate<LocalDate> days(NavigableSet<LocalDate> period, LocalDate latest) {
        int stretch = IntStream.range(0, steps.size())
                .filter(i -> !steps.get(i).startsWith("offset"))
                .findFirst()
                .orElse(-1);
        List<String> inner = steps.subList(stretch + 1, steps.size());
        if (stretch < 0 || period.isEmpty()) {
            return day -> period.contains(moved(day, inner));
        }
        LocalDate last = movedBack(period.last(), steps.subList(0, stretch));
        LocalDate newest = moved(latest, inner);
        LocalDate end = newest.isBefore(last) && !newest.isBefore(movedBack(period.first(), steps.subList(0, stretch)))
                ? newest
                : last;
        LocalDate start = switch (steps.get(stretch)) {
            case "cumulative: all" -> LocalDate.MIN;
            case "cumulative: year" -> end.withDayOfYear(1);
            case "cumulative: quarter" -> end.with(IsoFields.DAY_OF_QUARTER, 1);
            case "cumulative: month" -> end.withDayOfMonth(1);
            default -> end.plusDays(1).minus(span(steps.get(stretch)));
        };
        return day -> !moved(day, inner).isBefore(start) && !moved(day, inner).isAfter(end);
    }

    private static LocalDate moved(LocalDate day, List<String> offsets) {
        return offsets.isEmpty()
                ? day
                : moved(day, offsets.subList(1, offsets.size())).plus(span(offsets.get(0)));
    }

    private static LocalDate movedBack(LocalDate end, List<String> offsets) {
        if (offsets.isEmpty()) {
            return end;
        }
        Period by = span(offsets.get(0));
        LocalDate last = Stream.iterate(end.minus(by).plusDays(5), day -> day.minusDays(1))
                .filter(day -> !day.plus(by).isAfter(end))
                .findFirst()
                .orElseThrow();
        return movedBack(last, offsets.subList(1, offsets.size()));
    }

    private static Period span(String step) {
        String[] words = step.split(" ", -1);
        return Period.parse("P" + words[1] + words[2].charAt(0));
    }

    /**
     * Its value in a group.
     *
     * @param rows the group's sales, each with those of its partners that lead to the group
     * @param dated all sales of the group's period
     */
    @Nullable
    Object over(Map<Sale, List<NamedRow>> rows, List<Sale> dated) {
        List<Sale> sales = List.copyOf(rows.keySet());
        List<BigDecimal> amounts = amounts(sales);
        return switch (base) {
            case REVENUE -> sum(sales);
            case SALES -> (long) sales.size();
            case KINDS ->
                sales.stream()
                        .map(Sale::kind)
                        .filter(Objects::nonNull)
                        .distinct()
                        .count();
            case MEAN ->
                amounts.isEmpty()
                        ? null
                        : (Object) (Objects.requireNonNull(sum(sales)).doubleValue() / amounts.size());
            case TYPICAL ->
                amounts.isEmpty()
                        ? null
                        : (Object) (amounts.get(amounts.size() / 2)
                                        .add(amounts.get((amounts.size() - 1) / 2))
                                        .doubleValue()
                                / 2);
            case LARGEST -> amounts.isEmpty() ? null : amounts.get(amounts.size() - 1);
            case CLOSING -> sum(Lists.filter(sales, sale -> isLast(sale, dated)));
            case HELD ->
                sum(Lists.filter(
                        sales,
                        sale -> isLast(sale, Lists.filter(dated, other -> Objects.equals(other.kind(), sale.kind())))));
            case CREDITED ->
                amounts.isEmpty()
                        ? null
                        : (Object) sales.stream()
                                .mapToDouble(sale -> credit(sale, Maps.get(rows, sale)))
                                .sum();
            case WITH_ANN ->
                sum(Lists.filter(sales, sale -> names(Maps.get(rows, sale)).anyMatch("Ann"::equals)));
            case NAMES ->
                rows.values().stream()
                        .flatMap(ReferenceMetric::names)
                        .filter(name -> !RandomCinema.UNKNOWN.equals(name))
                        .distinct()
                        .count();
            case SEATS ->
                sales.stream()
                        .map(Sale::film)
                        .filter(film -> film != 0)
                        .distinct()
                        .map(film -> film * 10L)
                        .reduce(Long::sum)
                        .orElse(null);
        };
    }

    private static Stream<Object> names(List<NamedRow> partners) {
        return partners.stream().map(partner -> partner.get("film.actor.name"));
    }

    private static double credit(Sale sale, List<NamedRow> partners) {
        Map<Object, NamedRow> actors = Maps.by(partners, partner -> Objects.requireNonNull(partner.get("actor")));
        return Objects.requireNonNullElse(sale.amount(), BigDecimal.ZERO).doubleValue()
                * actors.values().stream()
                        .mapToDouble(actor -> (Double) Objects.requireNonNull(actor.get("share")))
                        .sum();
    }

    private static boolean isLast(Sale sale, List<Sale> peers) {
        Function<Sale, LocalDate> day = one -> Objects.requireNonNullElse(one.day(), LocalDate.MIN);
        return peers.stream().noneMatch(other -> day.apply(other).isAfter(day.apply(sale)));
    }

    private static List<BigDecimal> amounts(List<Sale> sales) {
        return sales.stream()
                .flatMap(sale -> Stream.ofNullable(sale.amount()))
                .sorted()
                .toList();
    }

    private static @Nullable BigDecimal sum(List<Sale> sales) {
        return amounts(sales).stream().reduce(BigDecimal::add).orElse(null);
    }
}
