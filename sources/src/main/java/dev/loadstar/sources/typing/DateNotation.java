package dev.loadstar.sources.typing;

import dev.loadstar.internal.base.value.MonthNames;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.spi.source.Convention;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The form that most of a column's dates have, and whether the day or the month comes first in it. */
final class DateNotation implements Notation {
    private static final String TIME = "(?:(?:T|,?\\h+)(?<time>\\d.*))?";
    private static final String NAME = "(?<month>[\\p{L}\\p{M}]{3,12})\\.?";
    private static final Pattern CLOCK = Pattern.compile(
            "(\\d\\d?)(:\\d\\d(?::\\d\\d(?:\\.\\d++)?)?)\\h?(?:([AaPp])\\.?[Mm]\\.?)?( ?(?:Z|UTC|GMT|[+-][\\d:]++))?");

    /** Where two are as common, the earlier wins. In the last three, day and month may be the other way round. */
    private enum Form {
        ISO("yyyy-MM-dd", "(?<year>\\d{4})-(?<month>\\d\\d)-(?<day>\\d\\d)"),
        YEAR_FIRST("yyyy/MM/dd", "(?<year>\\d{4})([/.])(?<month>\\d\\d?)\\2(?<day>\\d\\d?)"),
        DAY_AND_NAME("d MMM yyyy", "(?<day>\\d\\d?)\\.?[-/\\h](?:de )?" + NAME + ",?[-/\\h](?:de )?(?<year>\\d{4})"),
        NAME_AND_DAY("MMM d, yyyy", NAME + "[-\\h](?<day>\\d\\d?),?[-\\h](?<year>\\d{4})"),
        SLASHES("d/M/yyyy", "(?<day>\\d\\d?)/(?<month>\\d\\d?)/(?<year>\\d{4})"),
        POINTS("d.M.yyyy", "(?<day>\\d\\d?)\\. ?(?<month>\\d\\d?)\\. ?(?<year>\\d{4})"),
        DASHES("d-M-yyyy", "(?<day>\\d\\d?)-(?<month>\\d\\d?)-(?<year>\\d{4})");

        private final String dayFirst;
        private final Pattern pattern;

        Form(String dayFirst, String date) {
            this.dayFirst = dayFirst;
            this.pattern = Pattern.compile(date + TIME);
        }

        boolean hasTwoOrders() {
            return compareTo(SLASHES) >= 0;
        }

        String monthFirst() {
            return "M" + dayFirst.charAt(1) + "d" + dayFirst.substring(3);
        }
    }

    private static final List<Map.Entry<Pattern, String>> HINTS = List.of(
            Map.entry(Pattern.compile("\\d{5}(?:[.,]\\d+)?"), "format: excel"),
            Map.entry(Pattern.compile("\\d{8}"), "format: yyyyMMdd"),
            Map.entry(Pattern.compile("\\d{9,10}(?:\\.\\d+)?"), "format: epoch_seconds"),
            Map.entry(Pattern.compile("\\d{12,13}"), "format: epoch_millis"),
            Map.entry(Pattern.compile("\\d{15,16}"), "format: epoch_micros"),
            Map.entry(Pattern.compile("\\d{4}-\\d\\d"), "format: yyyy-MM"),
            Map.entry(Pattern.compile("\\p{L}{3} \\d{4}"), "format: MMM yyyy"),
            Map.entry(Form.DAY_AND_NAME.pattern, "locale"));

    /** The cells of one form. */
    private static final class Tally {
        private long dates;
        private long dayFirst;
        private long monthFirst;
        private @Nullable String ambiguous;
    }

    private final Map<Form, Tally> tallies = new EnumMap<>(Form.class);
    private Form form = Form.ISO;
    private Tally tally = new Tally();
    private Optional<Convention> others = Optional.empty();
    private final MonthNames names;

    DateNotation(Locale locale) {
        names = MonthNames.of(locale);
    }

    @Override
    public void observe(String text) {
        for (Form candidate : Form.values()) {
            Matcher parts = candidate.pattern.matcher(text);
            if (parts.matches()) {
                count(candidate, parts, text);
                return;
            }
        }
    }

    private void count(Form candidate, Matcher parts, String text) {
        LocalDate dayFirst = date(parts, "month", "day");
        LocalDate monthFirst = candidate.hasTwoOrders() ? date(parts, "day", "month") : dayFirst;
        if (dayFirst == null && monthFirst == null) {
            return;
        }
        Tally counted = tallies.computeIfAbsent(candidate, unused -> new Tally());
        counted.dates++;
        if (monthFirst == null) {
            counted.dayFirst++;
        } else if (dayFirst == null) {
            counted.monthFirst++;
        } else if (counted.ambiguous == null && !dayFirst.equals(monthFirst)) {
            counted.ambiguous = text;
        }
        if (counted.dates > tally.dates || (counted.dates == tally.dates && candidate.compareTo(form) < 0)) {
            form = candidate;
            tally = counted;
        }
    }

    @Override
    public void fallBackOn(Optional<Convention> given) {
        others = given;
    }

    @Override
    public Optional<Convention.Use> use() {
        boolean proved = tally.dayFirst != tally.monthFirst;
        return Optional.of(new Convention.Use(isMonthFirst() ? Convention.MONTH_FIRST : Convention.DAY_FIRST, proved))
                .filter(any -> proved || tally.ambiguous != null);
    }

    private boolean isMonthFirst() {
        return tally.dayFirst == tally.monthFirst
                ? others.equals(Optional.of(Convention.MONTH_FIRST))
                : tally.monthFirst > tally.dayFirst;
    }

    @Override
    public Optional<String> ambiguity() {
        return Optional.ofNullable(tally.ambiguous)
                .filter(text -> tally.dayFirst == 0 && tally.monthFirst == 0 && others.isEmpty())
                .map(text -> Values.show(text)
                        + " can have the day or the month first, and the column's other values do"
                        + " not settle it. Under `columns`, give it `format: " + form.dayFirst + "` or `format: "
                        + form.monthFirst() + "`"
                        + (text.contains(":") ? ", followed by the time, as in H:mm:ss." : "."));
    }

    @Override
    public String toStandard(String text) throws BadValue {
        if (PlainMoments.read(text) != null) {
            return text;
        }
        Matcher parts = form.pattern.matcher(text);
        boolean monthFirst = form.hasTwoOrders() && isMonthFirst();
        if (!parts.matches()) {
            Matcher iso = Form.ISO.pattern.matcher(text);
            LocalDate standard = iso.matches() ? date(iso, "month", "day") : null;
            if (standard == null) {
                throw notOfTheForm(text, monthFirst);
            }
            return withTime(standard, iso);
        }
        LocalDate date = monthFirst ? date(parts, "day", "month") : date(parts, "month", "day");
        if (date == null) {
            throw notOfTheForm(text, monthFirst);
        }
        boolean tied = tally.dayFirst == tally.monthFirst && others.isEmpty();
        if (form.hasTwoOrders() && (tied || Math.min(tally.dayFirst, tally.monthFirst) > 0)) {
            LocalDate other = monthFirst ? date(parts, "month", "day") : date(parts, "day", "month");
            if (other == null ? tied : !other.equals(date)) {
                throw new BadValue("is in a column that has both day-first and month-first dates (see `format`)");
            }
        }
        return withTime(date, parts);
    }

    private static String withTime(LocalDate date, Matcher parts) {
        String time = parts.group("time");
        return time == null ? date.toString() : date + " " + clock(time);
    }

    private BadValue notOfTheForm(String text, boolean monthFirst) {
        return new BadValue(
                "is not a date of the form " + (monthFirst ? form.monthFirst() : form.dayFirst) + hint(text));
    }

    /** The option that may read a cell, in a column of which no cell is a date without one. */
    private String hint(String text) {
        if (tally.dates > 0) {
            return "";
        }
        return HINTS.stream()
                .filter(hint -> hint.getKey().matcher(text).matches())
                .map(hint -> " (it may need `" + hint.getValue() + "`)")
                .findFirst()
                .orElse("");
    }

    /** A time of day with two digits for an hour out of 24, or unchanged if it is none. */
    static String clock(String text) {
        Matcher parts = CLOCK.matcher(text);
        if (!parts.matches()) {
            return text;
        }
        int hour = Integer.parseInt(parts.group(1));
        if (parts.group(3) != null) {
            if (hour < 1 || hour > 12) {
                return text;
            }
            hour = hour % 12 + (parts.group(3).equalsIgnoreCase("p") ? 12 : 0);
        }
        return (hour < 10 ? "0" : "") + hour + parts.group(2) + Objects.toString(parts.group(4), "");
    }

    private @Nullable LocalDate date(Matcher parts, String monthGroup, String dayGroup) {
        int year = Integer.parseInt(parts.group("year"));
        int month = month(parts.group(monthGroup));
        int day = Integer.parseInt(parts.group(dayGroup));
        boolean exists =
                month >= 1 && month <= 12 && day >= 1 && day <= Month.of(month).length(Year.isLeap(year));
        return exists ? LocalDate.of(year, month, day) : null;
    }

    /** A month's number from its digits or its name; 0 for any other word. */
    private int month(String text) {
        return Character.isDigit(text.charAt(0)) ? Integer.parseInt(text) : names.number(text);
    }
}
