package dev.loadstar.tools.chart;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.graph.Dimension;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column whose values are times or parts of one. It goes by their text, since SQL gives a month in many types.
 *
 * @param named the part that a bare number or a name stands for
 * @param parts those that each of its values tells
 * @param spelled whether it holds the names of months or days, which an engine sorts by the alphabet
 */
record TimeColumn(int index, String family, Optional<TimePart> named, Set<TimePart> parts, boolean spelled) {
    private static final String CLOCK = "(\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)";
    private static final Pattern MOMENT =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?:[ T]" + CLOCK + "(?:Z|[+-]\\d\\d(?::\\d\\d)?)?)?");
    private static final Pattern HOURLY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d");
    private static final Pattern TIME = Pattern.compile(CLOCK);
    private static final Pattern IN_YEAR = Pattern.compile("(\\d{4})(?:[-/]|[- ]?([QW]))(\\d\\d?)");
    private static final Pattern WHOLE = Pattern.compile("Q?(-?\\d{1,9})(?:\\.0+)?");

    /** Empty unless all of its values, but for the unknown member's, tell the same parts. */
    static Optional<TimeColumn> of(int index, String name, List<List<@Nullable Object>> rows) {
        Optional<TimePart.Named> named = TimePart.named(name);
        Optional<TimePart> part = named.map(TimePart.Named::part);
        List<String> texts = rows.stream()
                .flatMap(row -> known(row.get(index), part).stream())
                .toList();
        List<Set<TimePart>> told =
                texts.stream().map(text -> read(text, part).keySet()).distinct().toList();
        if (told.size() != 1 || told.get(0).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new TimeColumn(
                index,
                named.map(TimePart.Named::family).orElse(name),
                part,
                EnumSet.copyOf(told.get(0)),
                texts.get(0).matches("\\p{Alpha}+")));
    }

    /** Empty for NULL and the unknown member, which are no point in time. */
    Map<TimePart, Long> read(@Nullable Object value) {
        return known(value, named).map(text -> read(text, named)).orElse(Map.of());
    }

    boolean isOfClock() {
        return parts.stream().allMatch(TimePart::isOfClock);
    }

    private static Optional<String> known(@Nullable Object value, Optional<TimePart> part) {
        String unknownKey = String.valueOf(Dimension.UNKNOWN);
        return Optional.ofNullable(value)
                .map(Values::format)
                .filter(text -> !text.equals(Dimension.UNKNOWN_TEXT)
                        && !(text.equals(unknownKey) && part.equals(Optional.of(TimePart.DATE))));
    }

    private static Map<TimePart, Long> read(String text, Optional<TimePart> named) {
        try {
            Matcher moment = MOMENT.matcher(HOURLY.matcher(text).matches() ? text + ":00" : text);
            if (moment.matches()) {
                long day = LocalDate.parse(moment.group(1)).toEpochDay();
                return moment.group(2) == null
                        ? Map.of(TimePart.DATE, day)
                        : Map.of(TimePart.DATE, day, TimePart.TIME, micros(moment.group(2)));
            }
            if (TIME.matcher(text).matches()) {
                return Map.of(TimePart.TIME, micros(text));
            }
            Matcher inYear = IN_YEAR.matcher(text);
            if (inYear.matches()) {
                long year = Long.parseLong(inYear.group(1));
                long number = Long.parseLong(inYear.group(3));
                if ("W".equals(inYear.group(2)) || named.equals(Optional.of(TimePart.WEEK))) {
                    return Map.of(TimePart.ISO_YEAR, year, TimePart.WEEK, number);
                }
                boolean quarter = "Q".equals(inYear.group(2)) || named.equals(Optional.of(TimePart.QUARTER));
                return Map.of(TimePart.YEAR, year, quarter ? TimePart.QUARTER : TimePart.MONTH, number);
            }
            return named.map(part -> bare(text, part)).orElse(Map.of());
        } catch (DateTimeException noTime) {
            return Map.of();
        }
    }

    private static Map<TimePart, Long> bare(String text, TimePart part) {
        Matcher whole = WHOLE.matcher(text);
        if (!whole.matches()) {
            return switch (part) {
                case MONTH ->
                    spelled(text, Month.values())
                            .map(month -> Map.of(part, (long) month.getValue()))
                            .orElse(Map.of());
                case DAY, WEEKDAY ->
                    spelled(text, DayOfWeek.values())
                            .map(day -> Map.of(TimePart.WEEKDAY, (long) day.getValue()))
                            .orElse(Map.of());
                default -> Map.of();
            };
        }
        String digits = whole.group(1);
        long number = Long.parseLong(digits);
        if (part == TimePart.DATE || (part == TimePart.DAY && digits.length() == 8)) {
            return Map.of(
                    TimePart.DATE,
                    LocalDate.parse(digits, DateTimeFormatter.BASIC_ISO_DATE).toEpochDay());
        }
        if (digits.length() == 6 && (part == TimePart.MONTH || part == TimePart.WEEK)) {
            return Map.of(part == TimePart.WEEK ? TimePart.ISO_YEAR : TimePart.YEAR, number / 100, part, number % 100);
        }
        return Map.of(part, number);
    }

    /** A name, or its first three letters or more. */
    private static <T extends Enum<T>> Optional<T> spelled(String text, T[] names) {
        return Stream.of(names)
                .filter(name -> text.length() >= 3 && name.name().startsWith(text.toUpperCase(Locale.ROOT)))
                .findFirst();
    }

    private static long micros(String time) {
        return LocalTime.parse(time).toNanoOfDay() / 1000;
    }
}
