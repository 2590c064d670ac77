package dev.loadstar.tools.chart;

import dev.loadstar.internal.base.value.Values;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneOffset;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;

/**
 * Numbers the periods of an axis, so that each is one more than the one before.
 *
 * @param start where a period is drawn: its milliseconds since 1970, or for a count the number itself
 */
record Scale(
        Kind kind, ToLongFunction<Map<TimePart, Long>> number, LongFunction<String> label, LongUnaryOperator start) {
    private static final LocalDateTime EPOCH = LocalDate.EPOCH.atStartOfDay();
    private static final long MINUTE = 60_000_000;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;

    /** Fewer values than these may be evenly spaced by chance. */
    private static final int EVIDENCE = 4;

    enum Kind {
        /** Days, or parts of days. */
        DATES,
        /** Weeks, months, quarters or years. */
        PERIODS,
        /** Times of any day. */
        CLOCK,
        /** One part alone, such as the month of any year. */
        COUNT
    }

    /**
     * The scale of some columns' values.
     *
     * @param daily whether a date is a calendar's, and so one day however far it is from the next
     * @throws java.time.DateTimeException if a value is no time
     */
    static Scale of(List<TimeColumn> columns, List<Map<TimePart, Long>> values, boolean daily) {
        Set<TimePart> parts = values.get(0).keySet();
        boolean fiscal = columns.get(0).family().endsWith("fiscal_");
        if (hasDate(parts)) {
            return parts.stream().anyMatch(TimePart::isOfClock)
                    ? ofMoments(values)
                    : ofDays(values, daily || !parts.contains(TimePart.DATE));
        }
        if (parts.containsAll(Set.of(TimePart.ISO_YEAR, TimePart.WEEK))) {
            return weeks(
                    DayOfWeek.MONDAY,
                    Scale::monday,
                    day -> String.format(
                            Locale.ROOT,
                            "%d-W%02d",
                            day.get(IsoFields.WEEK_BASED_YEAR),
                            day.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR)));
        }
        if (parts.containsAll(Set.of(TimePart.YEAR, TimePart.MONTH))) {
            return months(1, value -> firstOf(value, part(value, TimePart.MONTH)), fiscal);
        }
        if (parts.containsAll(Set.of(TimePart.YEAR, TimePart.QUARTER))) {
            return months(3, value -> firstOf(value, 3 * part(value, TimePart.QUARTER) - 2), fiscal);
        }
        if (parts.contains(TimePart.TIME) || parts.containsAll(Set.of(TimePart.HOUR, TimePart.MINUTE))) {
            return even(Kind.CLOCK, Scale::time, step(values, Scale::time), time(values.get(0)));
        }
        TimePart only = parts.stream().max(TimePart::compareTo).orElseThrow();
        boolean spelled = columns.stream().anyMatch(TimeColumn::spelled);
        return new Scale(
                only == TimePart.YEAR || only == TimePart.ISO_YEAR ? Kind.PERIODS : Kind.COUNT,
                value -> part(value, only),
                number -> spelled ? name(only, (int) number) : String.valueOf(number),
                number -> number);
    }

    /** Whether its periods come once, and not again in each year or day. */
    boolean isLinear() {
        return kind == Kind.DATES || kind == Kind.PERIODS;
    }

    static boolean hasDate(Set<TimePart> parts) {
        return parts.contains(TimePart.DATE) || parts.containsAll(Set.of(TimePart.YEAR, TimePart.MONTH, TimePart.DAY));
    }

    private static Scale ofMoments(List<Map<TimePart, Long>> values) {
        Set<Long> times = values.stream().map(Scale::time).collect(Collectors.toSet());
        if (values.get(0).containsKey(TimePart.TIME)
                && times.size() == 1
                && (times.contains(0L) || values.size() >= EVIDENCE)) {
            return ofDays(values, false);
        }
        ToLongFunction<Map<TimePart, Long>> moment = value -> date(value).toEpochDay() * DAY + time(value);
        return even(Kind.DATES, moment, step(values, moment), moment.applyAsLong(values.get(0)));
    }

    /** The longest step, of an hour at most, that meets every value. */
    private static long step(List<Map<TimePart, Long>> values, ToLongFunction<Map<TimePart, Long>> micros) {
        long first = values.size() < EVIDENCE ? 0 : micros.applyAsLong(values.get(0));
        long step = values.stream()
                .map(value -> BigInteger.valueOf(micros.applyAsLong(value) - first))
                .reduce(BigInteger.valueOf(HOUR), BigInteger::gcd)
                .longValueExact();
        return step < HOUR && values.size() < EVIDENCE ? gcd(step, MINUTE) : step;
    }

    private static long gcd(long one, long other) {
        return BigInteger.valueOf(one).gcd(BigInteger.valueOf(other)).longValueExact();
    }

    private static Scale even(Kind kind, ToLongFunction<Map<TimePart, Long>> micros, long step, long first) {
        return new Scale(
                kind,
                value -> Math.floorDiv(micros.applyAsLong(value) - first, step),
                number -> {
                    LocalDateTime moment = EPOCH.plus(first + number * step, ChronoUnit.MICROS);
                    return (kind == Kind.CLOCK ? "" : moment.toLocalDate() + " ") + moment.toLocalTime();
                },
                number -> Math.floorDiv(first + number * step, 1000));
    }

    /** Dates that are all the first or the last of a month, or all on one weekday, stand for the longer period. */
    private static Scale ofDays(List<Map<TimePart, Long>> values, boolean daily) {
        List<LocalDate> days = values.stream().map(Scale::date).distinct().toList();
        if (!daily && days.size() > 1) {
            if (days.stream().allMatch(day -> day.getDayOfMonth() == 1)
                    || days.stream().allMatch(day -> day.getDayOfMonth() == day.lengthOfMonth())) {
                long span = days.stream()
                        .mapToLong(day -> day.plusDays(1).getMonthValue() - 1)
                        .reduce(12, Scale::gcd);
                return months(span == 12 ? 12 : span % 3 == 0 && days.size() >= EVIDENCE ? 3 : 1, Scale::date, false);
            }
            DayOfWeek weekday = days.get(0).getDayOfWeek();
            if (days.size() >= EVIDENCE && days.stream().allMatch(day -> day.getDayOfWeek() == weekday)) {
                return weeks(weekday, Scale::date, Values::format);
            }
        }
        return new Scale(
                Kind.DATES,
                value -> date(value).toEpochDay(),
                number -> Values.format(LocalDate.ofEpochDay(number)),
                number -> millis(LocalDate.ofEpochDay(number)));
    }

    private static Scale weeks(
            DayOfWeek weekday, Function<Map<TimePart, Long>, LocalDate> day, Function<LocalDate, String> label) {
        LocalDate first = LocalDate.EPOCH.with(weekday);
        return new Scale(
                Kind.PERIODS,
                value -> ChronoUnit.WEEKS.between(first, day.apply(value)),
                number -> label.apply(first.plusWeeks(number)),
                number -> millis(first.plusWeeks(number)));
    }

    private static Scale months(int length, Function<Map<TimePart, Long>, LocalDate> day, boolean fiscal) {
        LongFunction<LocalDate> start = number -> LocalDate.of(0, 1, 1).plusMonths(number * length);
        String pattern = (fiscal ? "FY" : "") + (length == 12 ? "%d" : length == 3 ? "%d-Q%d" : "%d-%02d");
        return new Scale(
                Kind.PERIODS,
                value -> Math.floorDiv(day.apply(value).getLong(ChronoField.PROLEPTIC_MONTH), length),
                number ->
                        String.format(Locale.ROOT, pattern, start.apply(number).getYear(), number % (12 / length) + 1),
                number -> millis(start.apply(number)));
    }

    private static LocalDate date(Map<TimePart, Long> value) {
        return value.containsKey(TimePart.DATE)
                ? LocalDate.ofEpochDay(part(value, TimePart.DATE))
                : firstOf(value, part(value, TimePart.MONTH)).with(ChronoField.DAY_OF_MONTH, part(value, TimePart.DAY));
    }

    private static LocalDate firstOf(Map<TimePart, Long> value, long month) {
        return LocalDate.EPOCH
                .with(ChronoField.YEAR, part(value, TimePart.YEAR))
                .with(ChronoField.MONTH_OF_YEAR, month);
    }

    private static LocalDate monday(Map<TimePart, Long> value) {
        // 4 January is always in week 1.
        return LocalDate.of((int) part(value, TimePart.ISO_YEAR), 1, 4)
                .with(DayOfWeek.MONDAY)
                .plusWeeks(part(value, TimePart.WEEK) - 1);
    }

    private static long time(Map<TimePart, Long> value) {
        return value.containsKey(TimePart.TIME)
                ? part(value, TimePart.TIME)
                : ChronoField.HOUR_OF_DAY.checkValidValue(part(value, TimePart.HOUR)) * HOUR
                        + ChronoField.MINUTE_OF_HOUR.checkValidValue(part(value, TimePart.MINUTE)) * MINUTE;
    }

    private static long part(Map<TimePart, Long> value, TimePart part) {
        return value.getOrDefault(part, 0L);
    }

    private static long millis(LocalDate day) {
        return day.atStartOfDay().toInstant(ZoneOffset.UTC).toEpochMilli();
    }

    private static String name(TimePart part, int number) {
        return part == TimePart.MONTH
                ? Month.of(number).getDisplayName(TextStyle.FULL, Locale.ENGLISH)
                : DayOfWeek.of(number).getDisplayName(TextStyle.FULL, Locale.ENGLISH);
    }
}
