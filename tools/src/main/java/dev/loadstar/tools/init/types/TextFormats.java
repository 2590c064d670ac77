package dev.loadstar.tools.init.types;

import dev.loadstar.internal.base.value.Amount;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The types and formats that a text column could still have. Each value that it sees can only rule some out. */
public final class TextFormats {
    private static final Set<String> MARKERS = Set.of(
            "NA", "N/A", "n/a", "na", "#N/A", "NULL", "null", "Null", "\\N", "NaN", "nan", "None", "-", "--", "?", ".");
    private static final Pattern TRUTH = Pattern.compile("(?i)true|false|yes|no|[tfyn]");
    private static final int MOST_WORDS = 3;

    public final NumberGuess point = new NumberGuess('.');
    public final NumberGuess comma = new NumberGuess(',');
    public final DateGuess dates;
    public final Lookalikes lookalikes = new Lookalikes();

    /** The usual spellings of NULL that occur. */
    public final Set<String> markers = new TreeSet<>();

    /** The few other values without a digit, which keep a column of numbers or dates from its type. */
    public final Set<String> words = new TreeSet<>();

    private final Set<String> truths = new TreeSet<>();
    private final boolean duration;
    private boolean anyDigits;
    private boolean time = true;
    private boolean truth = true;

    public TextFormats(ColumnName name) {
        dates = new DateGuess(name);
        duration = name.has("duration|length|elapsed|pace|lap|score|ratio|verse");
    }

    public void see(String text) {
        if (MARKERS.contains(text)) {
            markers.add(text);
            return;
        }
        lookalikes.see(text);
        truth = truth && TRUTH.matcher(text).matches();
        if (truth) {
            truths.add(text.toLowerCase(Locale.ROOT));
        }
        if (Amount.of(text).number().chars().noneMatch(Character::isDigit)) {
            if (words.size() <= MOST_WORDS) {
                words.add(text);
            }
            return;
        }
        anyDigits = true;
        point.see(text);
        comma.see(text);
        dates.see(text);
        time = time && isTime(text);
    }

    private boolean isTime(String text) {
        Matcher parts = DateGuess.TIME.matcher(text);
        if (!parts.matches()) {
            return false;
        }
        int hour = Integer.parseInt(parts.group("hour"));
        // A length of 3:25 is no time of day.
        return parts.group("half") == null ? !duration || parts.group("hour").length() == 2 : hour >= 1 && hour <= 12;
    }

    /** Whether more values could still change the outcome. */
    public boolean isOpen() {
        return truth
                || (words.size() <= MOST_WORDS && (time || dates.isOpen() || point.isPossible() || comma.isPossible()));
    }

    /** Whether it is text whatever its values with digits are. */
    public boolean isWordy() {
        return !anyDigits || words.size() > MOST_WORDS;
    }

    public boolean isNumber() {
        return !isWordy() && dates.forms().isEmpty() && (point.isPossible() || comma.isPossible());
    }

    public boolean isTime() {
        return !isWordy() && time;
    }

    /** NO alone may as well be Norway, and F or N alone a code. */
    public boolean isTruth() {
        if (!truth || truths.isEmpty() || truths.equals(Set.of("no"))) {
            return false;
        }
        return truths.stream().allMatch(word -> word.length() > 1)
                || truths.equals(Set.of("t", "f"))
                || truths.equals(Set.of("y", "n"))
                || words.equals(Set.of("t"));
    }
}
