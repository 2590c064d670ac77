package dev.loadstar.internal.base.value;

import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads text as a value, as strictly as a file's cell: nothing is rounded, and only the forms below are accepted. */
public final class StrictText {
    /** A number's text is at most this long. */
    public static final int LONGEST_NUMBER = 1000;

    /** The form of a number. These patterns keep to what Java, RE2 and POSIX read alike. */
    public static final String NUMBER = "[+-]?(?:[0-9]+(?:[.][0-9]*)?|[.][0-9]+)(?:[eE][+-]?0*[0-9]{1,3})?";

    /** The form of a time of day. Digits beyond the microsecond are dropped. */
    public static final String TIME = "(?:[01][0-9]|2[0-3]):[0-5][0-9](?::[0-5][0-9](?:[.][0-9]{1,9})?)?";

    /** The one time that may follow a date, as it does in a spreadsheet's export. */
    public static final String MIDNIGHT = "00:00(?::00(?:[.]0{1,9})?)?";

    /** What makes a timestamp an instant. */
    public static final String OFFSET = " ?(?:Z|[+-](?:0[0-9]|1[0-4])(?::?[0-5][0-9])?)";

    public static final List<String> TRUE = List.of("true", "t", "yes", "y", "1");
    public static final List<String> FALSE = List.of("false", "f", "no", "n", "0");

    private static final Pattern NUMBER_FORM = Pattern.compile(NUMBER);
    private static final Pattern TIME_FORM = Pattern.compile(TIME);
    private static final Pattern DATE_FORM = Pattern.compile("(?!0000)[0-9]{4}-[0-9]{2}-[0-9]{2}");
    private static final Pattern AT_MIDNIGHT = Pattern.compile("[ T]" + MIDNIGHT + "\\z");
    private static final Pattern INSTANT_FORM = Pattern.compile("((?!0001|9999).{11}" + TIME + ")(" + OFFSET + ")");
    private static final int DATE_LENGTH = 10;

    private StrictText() {}

    /** The value as {@link Type} describes it, or nothing if the text is not one. Spaces around it are ignored. */
    public static Optional<Object> parse(String text, Type type) {
        String cell = withoutSpaces(text);
        try {
            return switch (type.kind()) {
                case TEXT -> Optional.of(text);
                case INTEGER -> number(cell).map(BigDecimal::longValueExact);
                case DECIMAL ->
                    number(cell)
                            .map(number -> number.setScale(type.scale(), RoundingMode.UNNECESSARY))
                            .filter(number -> number.precision() <= type.precision())
                            .map(Object.class::cast);
                case DOUBLE ->
                    number(cell)
                            .map(number -> Double.parseDouble(cell) + 0.0)
                            .filter(Double::isFinite)
                            .map(Object.class::cast);
                case BOOLEAN -> truth(cell.toLowerCase(Locale.ROOT));
                case DATE -> date(AT_MIDNIGHT.matcher(cell).replaceFirst("")).map(Object.class::cast);
                case TIME -> time(cell).map(Object.class::cast);
                case TIMESTAMP -> timestamp(cell);
            };
        } catch (ArithmeticException | DateTimeException notExactOrNotInTheCalendar) {
            return Optional.empty();
        }
    }

    /** A timestamp with an offset as the local one of a zone. The first and last years are left out, to stay in range. */
    public static Optional<LocalDateTime> instant(String text, ZoneId zone) {
        Matcher parts = INSTANT_FORM.matcher(withoutSpaces(text));
        if (!parts.matches()) {
            return Optional.empty();
        }
        return parse(parts.group(1), Type.TIMESTAMP)
                .map(local -> ((LocalDateTime) local)
                        .atOffset(ZoneOffset.of(parts.group(2).strip()))
                        .atZoneSameInstant(zone)
                        .toLocalDateTime());
    }

    private static String withoutSpaces(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && text.charAt(start) == ' ') {
            start++;
        }
        while (end > start && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(start, end);
    }

    private static Optional<BigDecimal> number(String cell) {
        return cell.length() <= LONGEST_NUMBER && NUMBER_FORM.matcher(cell).matches()
                ? Optional.of(new BigDecimal(cell))
                : Optional.empty();
    }

    private static Optional<Object> truth(String word) {
        return TRUE.contains(word) || FALSE.contains(word) ? Optional.of(TRUE.contains(word)) : Optional.empty();
    }

    private static Optional<LocalDate> date(String cell) {
        return DATE_FORM.matcher(cell).matches() ? Optional.of(LocalDate.parse(cell)) : Optional.empty();
    }

    private static Optional<LocalTime> time(String cell) {
        return TIME_FORM.matcher(cell).matches()
                ? Optional.of(LocalTime.parse(cell).truncatedTo(ChronoUnit.MICROS))
                : Optional.empty();
    }

    private static Optional<Object> timestamp(String cell) {
        if (cell.length() <= DATE_LENGTH) {
            return date(cell).map(LocalDate::atStartOfDay);
        }
        if (cell.charAt(DATE_LENGTH) != ' ' && cell.charAt(DATE_LENGTH) != 'T') {
            return Optional.empty();
        }
        return date(cell.substring(0, DATE_LENGTH))
                .flatMap(day -> time(cell.substring(DATE_LENGTH + 1)).map(day::atTime));
    }
}
