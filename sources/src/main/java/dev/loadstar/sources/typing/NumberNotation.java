package dev.loadstar.sources.typing;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.spi.source.Convention;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whether a column's decimal mark is the point or the comma. The other one, a space or an apostrophe may group digits. */
public final class NumberNotation implements Notation {
    /** The numbers in the standard notation that a decimal comma would make a thousand times larger. */
    public static final String POINT_OR_GROUP = "[+-]?[1-9]\\d{0,2}\\.\\d{3}";

    private static final char MINUS_SIGN = '\u2212';
    private static final Pattern WITH_POINT = pattern('.', ',');
    private static final Pattern WITH_COMMA = pattern(',', '.');

    /** What the rest of the file says about a column whose own cells say too little. */
    interface Context {
        /** Whether 1.234 may mean 1234. */
        default boolean pointsMayGroup() {
            return false;
        }

        /** Whether the delimiter or another column speaks for this decimal mark. */
        default boolean supports(char mark) {
            return false;
        }
    }

    private final Optional<Character> given;
    private final boolean usualPoints;
    private final Context context;
    private Optional<Convention> others = Optional.empty();
    private long points;
    private long commas;
    private long ambiguous;
    private boolean grouped;
    private @Nullable String ambiguousPoint;
    private @Nullable String ambiguousComma;

    /** With {@code usualPoints}, 1.234 among other decimal points is accepted despite a stray decimal comma. */
    NumberNotation(Optional<Character> given, boolean usualPoints, Context context) {
        this.given = given;
        this.usualPoints = usualPoints;
        this.context = context;
    }

    /** The notation that the model gives, on which the rest of the file has no bearing. */
    public static Notation given(char mark) {
        return new NumberNotation(Optional.of(mark), true, new Context() {});
    }

    private static Pattern pattern(char mark, char group) {
        return Pattern.compile("([+-]?)(\\d*+|[1-9]\\d{0,2}([" + group
                + " \u00A0\u202F\u2009'\u2019])\\d{3}(?:\\3\\d{3})*+)" + "(?:[" + mark + "](\\d*+))?([eE][+-]?\\d++)?");
    }

    /** The number in the standard notation, if it is one with this mark. */
    private static @Nullable String read(String cell, char mark) {
        String text = cell.replace(MINUS_SIGN, '-');
        if (mark == ',' && text.endsWith(",")) {
            return null;
        }
        if (NumberParser.isPlain(text, mark, 1)) {
            return text.replace(mark, '.');
        }
        Matcher parts = (mark == '.' ? WITH_POINT : WITH_COMMA).matcher(text);
        if (text.chars().noneMatch(Character::isDigit)
                || !parts.matches()
                || (parts.group(3) != null && parts.group(5) != null)) {
            return null;
        }
        String whole = parts.group(3) == null ? parts.group(2) : parts.group(2).replace(parts.group(3), "");
        return parts.group(1)
                + whole
                + (parts.group(4) == null ? "" : "." + parts.group(4))
                + Objects.toString(parts.group(5), "");
    }

    @Override
    public void observe(String text) {
        String point = read(text, '.');
        String comma = read(text, ',');
        if (point != null && comma == null) {
            points++;
            grouped |= text.contains(",");
        } else if (point == null && comma != null) {
            commas++;
            grouped |= text.contains(".");
        } else if (point != null && !point.equals(comma)) {
            ambiguous++;
            if (text.contains(".")) {
                ambiguousPoint = ambiguousPoint == null ? text : ambiguousPoint;
            } else {
                ambiguousComma = ambiguousComma == null ? text : ambiguousComma;
            }
        }
    }

    boolean showsPoints() {
        return points > commas;
    }

    boolean showsCommas() {
        return commas > points;
    }

    /** Whether the deciding cells are so few that they could be typos. One such as 1.234,5 could not. */
    boolean hasWeakEvidence() {
        return !grouped && ambiguous > points + commas;
    }

    @Override
    public void fallBackOn(Optional<Convention> convention) {
        others = convention;
    }

    @Override
    public Optional<Convention.Use> use() {
        boolean proved = points != commas && ambiguity().isEmpty();
        return Optional.of(
                        new Convention.Use(mark() == ',' ? Convention.DECIMAL_COMMA : Convention.DECIMAL_POINT, proved))
                .filter(any -> proved || ambiguous > 0);
    }

    private char mark() {
        boolean comma = points == commas ? others.equals(Optional.of(Convention.DECIMAL_COMMA)) : showsCommas();
        return given.orElse(comma ? ',' : '.');
    }

    @Override
    public Optional<String> ambiguity() {
        if (others.isPresent()) {
            return Optional.empty();
        }
        String example = null;
        boolean undecided = points == 0 && commas == 0;
        if (undecided || (commas == 0 && hasWeakEvidence())) {
            if (undecided || !context.supports('.')) {
                example = ambiguousComma != null ? ambiguousComma : context.pointsMayGroup() ? ambiguousPoint : null;
            }
        } else if (points == 0 && hasWeakEvidence() && !context.supports(',')) {
            example = ambiguousComma != null ? ambiguousComma : ambiguousPoint;
        }
        return Optional.ofNullable(example)
                .map(text -> Values.show(text) + " can be " + read(text, '.') + " or " + read(text, ',')
                        + ", and the column's other values do not settle it. Give the source `decimal_mark: \".\"` for the"
                        + " first, or `decimal_mark: \",\"` for the second.");
    }

    @Override
    public String toStandard(String text) throws BadValue {
        char mark = mark();
        String number = read(text, mark);
        boolean mixed = points > 0 && commas > 0;
        if (number != null && !mixed) {
            return number;
        }
        String other = read(text, mark == '.' ? ',' : '.');
        if (other == null || other.equals(number)) {
            return number == null ? text : number;
        }
        if (number == null) {
            throw new BadValue("is not a number with the decimal mark '" + mark + "', which "
                    + (given.isPresent()
                            ? "`decimal_mark` gives"
                            : "the column's other values have (see `decimal_mark`)"));
        }
        if (mark == '.' && usualPoints && number.equals(text)) {
            return number;
        }
        throw new BadValue(
                "can be " + number + " or " + other + " in a column that has both decimal marks (see `decimal_mark`)");
    }
}
