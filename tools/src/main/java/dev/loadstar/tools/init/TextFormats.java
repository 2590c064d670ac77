package dev.loadstar.tools.init;

import dev.loadstar.tools.init.DraftSource.Declared;
import dev.loadstar.type.Type;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The types and formats that a text column could still have. Each value that it sees can only rule some out. */
final class TextFormats {
    private static final Set<String> MARKERS = Set.of(
            "NA", "N/A", "n/a", "na", "#N/A", "NULL", "null", "Null", "\\N", "NaN", "nan", "None", "-", "--", "?", ".");
    private static final List<String> DATES = List.of(
            "d/M/yyyy",
            "M/d/yyyy",
            "d.M.yyyy",
            "M.d.yyyy",
            "d-M-yyyy",
            "M-d-yyyy",
            "yyyy/M/d",
            "yyyy-M-d",
            "yyyy.M.d",
            "d MMM yyyy",
            "d-MMM-yyyy",
            "d MMMM yyyy",
            "MMM d, yyyy",
            "MMMM d, yyyy",
            "MMM d yyyy",
            "d/M/yy",
            "M/d/yy",
            "d.M.yy",
            "d-MMM-yy",
            "yyyyMMdd");
    private static final List<String> TIMES = List.of("", " H:mm", " H:mm:ss", " h:mm a", " h:mm:ss a");
    private static final Map<String, DateTimeFormatter> FORMATS = formats();
    private static final Pattern ISO = Pattern.compile(
            "(\\d{4}-\\d\\d-\\d\\d)(?:[ T]((?:[01]\\d|2[0-3]):[0-5]\\d(?::[0-5]\\d(?:\\.\\d{1,9})?)?)(?:Z|[+-]\\d\\d(?::?\\d\\d)?)?)?");
    private static final Pattern TIME = Pattern.compile("(?:[01]\\d|2[0-3]):[0-5]\\d(?::[0-5]\\d(?:\\.\\d{1,9})?)?");
    private static final Pattern TRUTH = Pattern.compile("(?i)true|false|yes|no");

    final NumberGuess point = new NumberGuess('.');
    final NumberGuess comma = new NumberGuess(',');

    /** The usual spellings of NULL that occur. */
    final Set<String> markers = new TreeSet<>();

    private final List<String> patterns = new ArrayList<>(FORMATS.keySet());
    private boolean any;
    private boolean iso = true;
    private boolean timed;
    private boolean time = true;
    private boolean truth = true;

    /** NO alone may as well be Norway. */
    private boolean onlyNo = true;

    TextFormats(String name) {
        if (!NameHints.has(name, "date|day|dt|on")) {
            patterns.removeIf(pattern -> pattern.startsWith("yyyyMMdd"));
        }
    }

    private static Map<String, DateTimeFormatter> formats() {
        Map<String, DateTimeFormatter> formats = new LinkedHashMap<>();
        for (String date : DATES) {
            for (String time : TIMES) {
                formats.put(
                        date + time,
                        new DateTimeFormatterBuilder()
                                .parseCaseInsensitive()
                                .appendPattern(date.replace('y', 'u') + time)
                                .toFormatter(Locale.ENGLISH)
                                .withResolverStyle(ResolverStyle.STRICT));
            }
        }
        return formats;
    }

    void see(String text) {
        if (MARKERS.contains(text)) {
            markers.add(text);
            return;
        }
        any = true;
        point.see(text);
        comma.see(text);
        truth = truth && TRUTH.matcher(text).matches();
        onlyNo = onlyNo && text.equalsIgnoreCase("no");
        time = time && TIME.matcher(text).matches();
        if (iso) {
            Matcher moment = ISO.matcher(text);
            iso = moment.matches() && fits("yyyy-M-d", moment.group(1));
            timed |= iso && moment.group(2) != null;
        }
        patterns.removeIf(pattern -> !fits(pattern, text));
    }

    private static boolean fits(String pattern, String text) {
        try {
            return LocalDate.parse(text, Objects.requireNonNull(FORMATS.get(pattern)))
                            .getYear()
                    >= 1;
        } catch (DateTimeException e) {
            return false;
        }
    }

    /** Whether more values could still change the outcome. */
    boolean isOpen() {
        return iso || time || truth || !patterns.isEmpty() || point.isPossible() || comma.isPossible();
    }

    boolean isNumber() {
        return any && patterns.isEmpty() && (point.isPossible() || comma.isPossible());
    }

    /** The date patterns that fit, but that a person must choose from: day and month could swap, or the century is not given. */
    List<String> doubtfulDates() {
        boolean swaps = patterns.size() > 1 && !patterns.get(0).contains("MMM");
        return any && !iso && (swaps || patterns.stream().anyMatch(pattern -> !pattern.contains("yyyy")))
                ? patterns
                : List.of();
    }

    /** Its type as a date, a time or a boolean, if exactly one fits. */
    Optional<Declared> reading() {
        if (!any || !doubtfulDates().isEmpty()) {
            return Optional.empty();
        }
        if (iso) {
            return Optional.of(Declared.as(timed ? Type.TIMESTAMP : Type.DATE));
        }
        if (time || (truth && !onlyNo)) {
            return Optional.of(Declared.as(time ? Type.TIME : Type.BOOLEAN));
        }
        return patterns.stream()
                .findFirst()
                .map(pattern -> new Declared(pattern.contains(":") ? Type.TIMESTAMP : Type.DATE, Optional.of(pattern)));
    }
}
