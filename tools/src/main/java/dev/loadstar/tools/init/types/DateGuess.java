package dev.loadstar.tools.init.types;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.MonthNames;
import dev.loadstar.type.Type;
import java.time.LocalDate;
import java.time.Month;
import java.time.format.TextStyle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The forms in which a column's values could all be dates or timestamps. Each value that it sees can only rule some out. */
public final class DateGuess {
    private static final String CLOCK =
            "(?<hour>[01]?\\d|2[0-3]):[0-5]\\d(?<seconds>:[0-5]\\d(?<fraction>\\.\\d{1,9})?)?"
                    + "(?<half> ?[AaPp][Mm])?";
    static final Pattern TIME = Pattern.compile(CLOCK);
    private static final Pattern TIMESTAMP =
            Pattern.compile("(?<date>.{6,40}?)(?<gap>T|,? {1,2}|(?<=/[A-Za-z]{3}/\\d{4}):)" + CLOCK
                    + "(?:(?<space> ?)(?<zone>Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?))?");
    private static final List<Locale> LANGUAGES = Lists.map(
            List.of("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "nb", "fi", "pl", "cs", "tr", "ru"),
            Locale::forLanguageTag);

    private final List<DateForm> forms = new ArrayList<>(DateForm.ALL);
    private final List<Locale> languages = new ArrayList<>(LANGUAGES);

    /** The patterns of what follows the date, the longest first, as a parser has to try them. */
    private final Set<String> times =
            new TreeSet<>(Comparator.comparing(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    private final Set<TextStyle> englishStyles = EnumSet.of(TextStyle.SHORT, TextStyle.FULL);
    private boolean someIso;
    private boolean someOther;
    private boolean formsDiffer;
    private boolean offsets;
    private boolean onlyYearSpans = true;
    private LocalDate latest = LocalDate.MIN;

    DateGuess(ColumnName name) {
        boolean named = name.has("date|day|dt|on|month|period|quarter") || name.matches(".*date");
        forms.removeIf(form -> switch (form.pattern()) {
            case "yyyyMMdd" -> !named || name.has("id|month|period|quarter");
            // Jan-24 may as well be a day of January.
            case "MMM-yy" -> !name.has("month|period");
            // Version 1.2.10 is no day.
            default ->
                (!form.hasDay() && name.isIdentifier()) || (!named && name.has("version|ver|build|firmware|section"));
        });
    }

    void see(String text) {
        if (!isOpen()) {
            return;
        }
        Matcher parts = TIMESTAMP.matcher(text);
        boolean timed = parts.matches();
        String date = timed ? parts.group("date") : text;
        times.add(timed ? timePattern(parts) : "");
        offsets |= timed && parts.group("zone") != null;
        if (DateForm.ISO.read(date, this::month).isPresent()) {
            someIso = true;
            return;
        }
        someOther = true;
        Set<LocalDate> readings = new HashSet<>();
        forms.removeIf(form -> {
            Optional<LocalDate> reading = form.read(date, this::month).filter(any -> form.hasDay() || !timed);
            reading.ifPresent(readings::add);
            return reading.isEmpty();
        });
        formsDiffer |= readings.size() > 1;
        for (LocalDate reading : readings) {
            latest = reading.isAfter(latest) ? reading : latest;
            onlyYearSpans &= (reading.getYear() + 1) % 100 == reading.getMonthValue();
        }
    }

    private static String timePattern(Matcher parts) {
        String half = Objects.toString(parts.group("half"), "");
        String fraction = Objects.toString(parts.group("fraction"), "");
        String zone = Objects.toString(parts.group("zone"), "");
        return parts.group("gap").replace("T", "'T'")
                + (half.isEmpty() ? "H:mm" : "h:mm")
                + (parts.group("seconds") == null ? "" : ":ss")
                + fraction.replaceAll("\\d", "S")
                + half.replaceFirst("\\w+", "a")
                + Objects.toString(parts.group("space"), "")
                + (zone.matches("UTC|GMT")
                        ? "VV"
                        : zone.contains(":") ? "XXX" : zone.length() > 3 ? "XX" : zone.isEmpty() ? "" : "X");
    }

    /** A name's month in the first language that knows all the names so far. */
    private int month(String word) {
        List<Locale> knowing =
                Lists.filter(languages, language -> MonthNames.of(language).number(word) > 0);
        if (knowing.isEmpty()) {
            return 0;
        }
        languages.retainAll(knowing);
        int month = MonthNames.of(knowing.get(0)).number(word);
        englishStyles.removeIf(
                style -> !Month.of(month).getDisplayName(style, Locale.US).equalsIgnoreCase(word));
        return month;
    }

    boolean isOpen() {
        return !someOther || !forms.isEmpty();
    }

    /** The forms that fit, of which there are several only if they give different dates. */
    public List<DateForm> forms() {
        if (!someOther) {
            return someIso ? List.of(DateForm.ISO) : List.of();
        }
        List<DateForm> fitting = Lists.filter(forms, form -> switch (form.pattern()) {
            case "yyyy-M-d" -> true;
            // 2010-11 and 2011-12 are seasons.
            case "yyyy-MM", "yyyy/MM" -> !someIso && !onlyYearSpans;
            // A web server's log has a colon before the time, which only a `format` reads.
            default -> !someIso || (form.needsNoFormat() && times.stream().noneMatch(time -> time.startsWith(":")));
        });
        return formsDiffer ? fitting : fitting.stream().limit(1).toList();
    }

    /** Whether some date of its own rules out the other order of day and month. */
    public boolean showsOrder() {
        return forms.size() == 1;
    }

    public boolean hasOffsets() {
        return offsets;
    }

    /** The last date that any form reads, other than ISO 8601. */
    public LocalDate latest() {
        return latest;
    }

    public Declared declared(DateForm form) {
        boolean timed = !times.equals(Set.of(""));
        Declared declared = Declared.as(timed ? Type.TIMESTAMP : Type.DATE);
        boolean formatted = someOther && !(someIso && form.needsNoFormat());
        if (formatted) {
            boolean full = englishStyles.equals(Set.of(TextStyle.FULL));
            String time = times.size() == 1
                    ? times.iterator().next()
                    : times.stream().filter(one -> !one.isEmpty()).collect(Collectors.joining("][", "[", "]"));
            declared = declared.with("format", form.pattern().replace("MMM", full ? "MMMM" : "MMM") + time);
        }
        // With a locale, every spelling of a month is read.
        boolean exact = languages.get(0).equals(Locale.ENGLISH) && !(formatted && englishStyles.isEmpty());
        return exact || !form.pattern().contains("MMM")
                ? declared
                : declared.with("locale", languages.get(0).toLanguageTag());
    }
}
