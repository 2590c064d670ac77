package dev.loadstar.internal.model;

import dev.loadstar.internal.base.value.Values;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A cron expression as crontab(5) reads it. It knows the wall clock only, and nothing of time zones.
 *
 * <p>cron-utils 9.2.1 (175 kB) was measured against it on the rows of {@code TimetableTest}, and gave other times for 7
 * of the 20 schedules. It drops a daily run that falls in the hour that a clock change skips, makes one twice in the hour
 * that is repeated, and matches either day where a day of the month that begins with a star must match both. It also
 * accepts 30 February. Its first parse in a new JVM took about 110 ms against 13 ms (medians of five, on two busy
 * cores), which each command would pay for a model with a schedule.
 */
public final class Cron {
    private static final Map<String, String> NICKNAMES = Map.of(
            "@hourly", "0 * * * *",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@weekly", "0 0 * * 0",
            "@monthly", "0 0 1 * *",
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *");
    private static final Pattern PART = Pattern.compile("(?:\\*|(\\w{1,9})(?:-(\\w{1,9}))?)(?:/(\\d{1,4}))?");
    private static final int SUNDAY = 7;

    /** Within this many years, each date falls on each day of the week. */
    private static final int YEARS_OF_ALL_DATES = 41;

    private final String text;
    private final BitSet minutes;
    private final BitSet hours;
    private final BitSet days;
    private final BitSet months;
    private final BitSet weekdays;
    private final boolean eitherDay;

    private record Field(String name, int lowest, int highest, List<String> names) {
        BitSet read(String list) {
            BitSet values = new BitSet();
            for (String written : list.split(",", -1)) {
                Matcher part = PART.matcher(written);
                if (!part.matches()) {
                    throw wrong(written, "is not a value, a range such as 1-5, or a step such as */2");
                }
                boolean stepped = part.group(3) != null;
                int first = part.group(1) == null ? lowest : value(part.group(1));
                int last = part.group(2) != null
                        ? value(part.group(2))
                        : part.group(1) == null || stepped ? highest : first;
                if (highest == SUNDAY && last == 0 && first > 0) {
                    last = SUNDAY;
                }
                if (last < first) {
                    throw wrong(written, "runs backwards; write it as two ranges");
                }
                int step = stepped ? Integer.parseInt(part.group(3)) : 1;
                if (step < 1 || step > highest - lowest + 1) {
                    throw wrong(written, "needs a step from 1 to " + (highest - lowest + 1));
                }
                for (int value = first; value <= last; value += step) {
                    values.set(value);
                }
            }
            return values;
        }

        private int value(String written) {
            int value = written.matches("\\d+") ? Integer.parseInt(written) : lowest + names.indexOf(written);
            if (value < lowest || value > highest) {
                throw wrong(
                        written,
                        "is not from " + lowest + " to " + highest
                                + (names.isEmpty() ? "" : ", or one of " + String.join(", ", names)));
            }
            return value;
        }

        private IllegalArgumentException wrong(String written, String problem) {
            return new IllegalArgumentException("the " + name + " " + Values.show(written) + " " + problem + ".");
        }
    }

    private Cron(String[] fields) {
        text = String.join(" ", fields);
        minutes = new Field("minute", 0, 59, List.of()).read(fields[0]);
        hours = new Field("hour", 0, 23, List.of()).read(fields[1]);
        days = new Field("day of the month", 1, 31, List.of()).read(fields[2]);
        months = new Field("month", 1, 12, List.of("jan feb mar apr may jun jul aug sep oct nov dec".split(" ")))
                .read(fields[3]);
        weekdays = new Field("day of the week", 0, SUNDAY, List.of("sun mon tue wed thu fri sat".split(" ")))
                .read(fields[4]);
        if (weekdays.get(0)) {
            weekdays.set(SUNDAY);
        }
        eitherDay = !fields[2].startsWith("*") && !fields[4].startsWith("*");
    }

    /**
     * Reads five fields, or a name such as {@code @daily}.
     *
     * @throws IllegalArgumentException with what is wrong, in words for the user
     */
    public static Cron parse(String expression) {
        String written = expression.strip().toLowerCase(Locale.ROOT);
        String[] fields = NICKNAMES.getOrDefault(written, written).split("\\s+", -1);
        if (fields.length != 5) {
            throw new IllegalArgumentException("write five fields (minute, hour, day of the month, month, day of the"
                    + " week) as in \"30 2 * * *\", or one of " + String.join(", ", new TreeSet<>(NICKNAMES.keySet()))
                    + ".");
        }
        Cron cron = new Cron(fields);
        // This fails for a day that never comes, such as 30 February.
        cron.firstFrom(LocalDate.EPOCH.atStartOfDay());
        return cron;
    }

    /** The first time on the wall clock that matches, and is not before the given one. */
    public LocalDateTime firstFrom(LocalDateTime start) {
        LocalDateTime time = start.minusNanos(1).truncatedTo(ChronoUnit.MINUTES).plusMinutes(1);
        while (time.getYear() <= start.getYear() + YEARS_OF_ALL_DATES) {
            if (!matches(time.toLocalDate())) {
                time = time.toLocalDate().plusDays(1).atStartOfDay();
            } else if (!hours.get(time.getHour()) || minutes.nextSetBit(time.getMinute()) < 0) {
                time = time.withMinute(0).plusHours(1);
            } else {
                return time.withMinute(minutes.nextSetBit(time.getMinute()));
            }
        }
        throw new IllegalArgumentException("none of its months has such a day.");
    }

    private boolean matches(LocalDate date) {
        boolean day = days.get(date.getDayOfMonth());
        boolean weekday = weekdays.get(date.getDayOfWeek().getValue());
        return months.get(date.getMonthValue()) && (eitherDay ? day || weekday : day && weekday);
    }

    /** Whether it matches in every hour of its days, and so means an interval more than a time of day. */
    public boolean isHourly() {
        return hours.cardinality() == 24;
    }

    /**
     * The same with only numbers, commas and {@code *}, on which all readers of cron agree. It is empty if a day must
     * match both of its fields, as in "every odd day that is a Monday", which lists cannot say.
     */
    public Optional<String> asLists() {
        String day = list(days, 1, 31);
        String weekday = list(weekdays, 1, SUNDAY).replace('7', '0');
        boolean oneIsFree = day.equals("*") || weekday.equals("*");
        if (!eitherDay && !oneIsFree) {
            return Optional.empty();
        }
        boolean daily = eitherDay && oneIsFree;
        return Optional.of(String.join(
                " ",
                list(minutes, 0, 59),
                list(hours, 0, 23),
                daily ? "*" : day,
                list(months, 1, 12),
                daily ? "*" : weekday));
    }

    private static String list(BitSet values, int lowest, int highest) {
        List<String> listed = values.stream()
                .filter(value -> value >= lowest)
                .mapToObj(Integer::toString)
                .toList();
        return listed.size() == highest - lowest + 1 ? "*" : String.join(",", listed);
    }

    /** The five fields in lower case; a name such as {@code @daily} is spelled out. */
    @Override
    public String toString() {
        return text;
    }
}
