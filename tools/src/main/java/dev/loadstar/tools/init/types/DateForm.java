package dev.loadstar.tools.init.types;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.spi.source.CellFormat;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One way to write a date, as a {@code java.time} pattern in which MMM stands for any name of a month. */
public record DateForm(String pattern, Pattern shape) {
    private static final Pattern PART = Pattern.compile("'([^']*)'|([a-zA-Z])\\2*|.");

    static final DateForm ISO = of("yyyy-MM-dd");

    /** The forms that a column may also mix with ISO 8601, since they are read without a {@code format}. */
    private static final List<String> USUAL = List.of(
            "d/M/yyyy",
            "M/d/yyyy",
            "d.M.yyyy",
            "M.d.yyyy",
            "d-M-yyyy",
            "M-d-yyyy",
            "yyyy/M/d",
            "yyyy.M.d",
            "d MMM yyyy",
            "d. MMM yyyy",
            "d-MMM-yyyy",
            "d/MMM/yyyy",
            "d MMM, yyyy",
            "d 'de' MMM 'de' yyyy",
            "MMM d, yyyy",
            "MMM d yyyy",
            "MMM-d-yyyy");

    private static final String RARER = "yyyy-M-d|d. M. yyyy|yyyy-MMM-d|yyyy年M月d日|ddMMMyyyy|yyyyMMdd"
            + "|EEE, d MMM yyyy|EEEE, d MMM yyyy|EEE, MMM d, yyyy|EEEE, MMM d, yyyy|EEE MMM d yyyy"
            + "|d/M/yy|M/d/yy|d.M.yy|d-M-yy|M-d-yy|yy-MM-dd|d-MMM-yy|d MMM yy|d/MMM/yy|MMM d, yy"
            + "|yyyy-MM|yyyy/MM|M/yyyy|MM-yyyy|MMM yyyy|MMM-yyyy|yyyy-MMM|yyyy MMM|MMM-yy|yyyy-'Q'Q|yyyy'Q'Q|yyyy 'Q'Q|'Q'Q yyyy";

    static final List<DateForm> ALL = Lists.map(Lists.concat(USUAL, List.of(RARER.split("\\|", -1))), DateForm::of);

    private static DateForm of(String pattern) {
        String shape = PART.matcher(pattern)
                .replaceAll(part -> Matcher.quoteReplacement(
                        switch (part.group()) {
                            case "d" -> "(?<day>\\d\\d?)";
                            case "dd" -> "(?<day>\\d\\d)";
                            case "M" -> "(?<month>\\d\\d?)";
                            case "MM" -> "(?<month>\\d\\d)";
                            case "MMM" -> "(?<month>\\p{L}{3,12}\\.?)";
                            case "yy" -> "(?<year>\\d\\d)";
                            case "yyyy" -> "(?<year>\\d{4})";
                            case "Q" -> "[1-4]";
                            case "EEE" -> "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)";
                            case "EEEE" -> "(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day";
                            default -> Pattern.quote(Objects.toString(part.group(1), part.group()));
                        }));
        return new DateForm(pattern, Pattern.compile(shape));
    }

    /** The date, if the text is one in this form. A month's name gets its number from {@code months}. */
    Optional<LocalDate> read(String text, ToIntFunction<String> months) {
        Matcher parts = shape.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int year = Integer.parseInt(parts.group("year"));
        if (hasShortYear()) {
            year = CellFormat.NONE.firstYear() + Math.floorMod(year - CellFormat.NONE.firstYear(), 100);
        }
        int month = pattern.contains("MMM")
                ? months.applyAsInt(parts.group("month"))
                : pattern.contains("M") ? Integer.parseInt(parts.group("month")) : 1;
        int day = hasDay() ? Integer.parseInt(parts.group("day")) : 1;
        // With no day, little else tells a month from a code such as 4711-03.
        boolean likely = hasDay() ? year >= 1 : year >= 1800 && year <= 2100;
        return likely
                        && month >= 1
                        && month <= 12
                        && day >= 1
                        && day <= Month.of(month).length(Year.isLeap(year))
                ? Optional.of(LocalDate.of(year, month, day))
                : Optional.empty();
    }

    boolean hasDay() {
        return pattern.contains("d");
    }

    public boolean hasShortYear() {
        return !pattern.contains("yyyy");
    }

    boolean needsNoFormat() {
        return USUAL.contains(pattern);
    }
}
