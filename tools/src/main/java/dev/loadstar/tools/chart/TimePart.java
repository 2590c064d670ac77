package dev.loadstar.tools.chart;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a value can tell about a time, coarsest first. */
enum TimePart {
    YEAR,
    ISO_YEAR,
    QUARTER,
    MONTH,
    WEEK,
    /** Of the month. */
    DAY,
    WEEKDAY,
    /** Days since 1970. */
    DATE,
    HOUR,
    MINUTE,
    /** Microseconds since midnight. */
    TIME;

    private static final Map<String, TimePart> WORDS = Map.ofEntries(
            Map.entry("year", YEAR),
            Map.entry("iso_year", ISO_YEAR),
            Map.entry("quarter", QUARTER),
            Map.entry("year_quarter", QUARTER),
            Map.entry("month", MONTH),
            Map.entry("month_name", MONTH),
            Map.entry("year_month", MONTH),
            Map.entry("week", WEEK),
            Map.entry("iso_week", WEEK),
            Map.entry("day", DAY),
            Map.entry("weekday", WEEKDAY),
            Map.entry("weekday_number", WEEKDAY),
            Map.entry("date", DATE),
            Map.entry("date_key", DATE),
            Map.entry("hour", HOUR),
            Map.entry("hour_of_day", HOUR),
            Map.entry("minute", MINUTE));
    private static final Pattern NAME = Pattern.compile("(|.*?[._])(" + String.join("|", WORDS.keySet()) + ")");

    /**
     * A column's name, such as {@code placed.fiscal_month}, taken apart.
     *
     * @param family what comes before the part. Columns that share it describe one time
     */
    record Named(String family, TimePart part) {}

    static Optional<Named> named(String column) {
        Matcher name = NAME.matcher(column.toLowerCase(Locale.ROOT));
        return name.matches()
                ? Optional.ofNullable(WORDS.get(name.group(2))).map(part -> new Named(name.group(1), part))
                : Optional.empty();
    }

    boolean isOfClock() {
        return compareTo(HOUR) >= 0;
    }
}
