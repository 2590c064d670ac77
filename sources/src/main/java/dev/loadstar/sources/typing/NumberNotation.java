package dev.loadstar.sources.typing;

import dev.loadstar.internal.base.value.Amount;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.spi.source.Convention;
import java.math.BigDecimal;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Whether a column's decimal mark is the point or the comma. The other one, a space or an apostrophe may group digits.
 * It also holds the column to one currency. */
public final class NumberNotation implements Notation {
    /** The numbers in the standard notation that a decimal comma would make a thousand times larger. */
    public static final String POINT_OR_GROUP = "[+-]?[1-9]\\d{0,2}\\.\\d{3}";

    /** India's groups, as in 12,34,567. */
    private static final Pattern LAKHS = Pattern.compile("[+-]?[1-9]\\d?(?:,\\d\\d){1,9},\\d{3}(?:\\.\\d*+)?");

    private static final Pattern ABOVE_ONE = Pattern.compile("[+-]?(?!1(?:[.,]0*)?$)[1-9][\\d.,]*");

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

    /** Whether all the cells with an ambiguous comma are such as $1,200, which nobody writes for 1.2. */
    private boolean commasGroup = true;

    /** The first cell with a unit, and the first with another. */
    private @Nullable String withUnit;

    private @Nullable String withOtherUnit;
    /** The first number without a unit that is too large to be a fraction. */
    private @Nullable String aboveOne;

    /** How many more cells have a percent sign than lack one. */
    private long percentages;

    private Amount first = Amount.of("0");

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
    private static @Nullable String read(Amount amount, char mark) {
        String number = read(amount.number(), mark);
        if (number == null || !amount.isPercentage()) {
            return number;
        }
        try {
            return new BigDecimal(number).scaleByPowerOfTen(-2).toString();
        } catch (NumberFormatException | ArithmeticException e) {
            return null;
        }
    }

    private static @Nullable String read(String text, char mark) {
        if (mark == ',' && text.endsWith(",")) {
            return null;
        }
        if (NumberParser.isPlain(text, mark, 1)) {
            return text.replace(mark, '.');
        }
        if (mark == '.' && LAKHS.matcher(text).matches()) {
            return text.replace(",", "");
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
        Amount amount = Amount.of(text);
        String point = read(amount, '.');
        String comma = read(amount, ',');
        if (!amount.unit().isEmpty() && (point != null || comma != null)) {
            observeUnit(amount, text);
        } else if (aboveOne == null && ABOVE_ONE.matcher(text).matches()) {
            aboveOne = text;
        }
        percentages += amount.isPercentage() ? 1 : -1;
        if (given.isPresent()) {
            return;
        }
        if (point != null && comma == null) {
            points++;
            grouped |= amount.number().contains(",");
        } else if (point == null && comma != null) {
            commas++;
            grouped |= amount.number().contains(".");
        } else if (point != null && !point.equals(comma)) {
            ambiguous++;
            if (amount.number().contains(".")) {
                ambiguousPoint = ambiguousPoint == null ? text : ambiguousPoint;
            } else {
                ambiguousComma = ambiguousComma == null ? text : ambiguousComma;
                commasGroup &= amount.groupsByCommas();
            }
        }
    }

    private void observeUnit(Amount amount, String text) {
        if (withUnit == null) {
            withUnit = text;
            first = amount;
        } else if (withOtherUnit == null && !Amount.areSame(first.unit(), amount.unit())) {
            withOtherUnit = text;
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
        boolean proved = points != commas && doubt().isEmpty();
        Optional<String> currency = Optional.of(first.unit()).filter(any -> first.isMoney());
        if (!proved && ambiguous == 0) {
            return currency.map(any -> new Convention.Use(Convention.EITHER_MARK, false, currency));
        }
        return Optional.of(new Convention.Use(
                mark() == ',' ? Convention.DECIMAL_COMMA : Convention.DECIMAL_POINT, proved, currency));
    }

    private char mark() {
        boolean comma = points == commas ? others.equals(Optional.of(Convention.DECIMAL_COMMA)) : showsCommas();
        return given.orElse(comma ? ',' : '.');
    }

    @Override
    public Optional<String> ambiguity() {
        if (withOtherUnit == null && aboveOne != null && percentages > 0) {
            return Optional.of(Values.show(aboveOne) + " stands among percentages such as " + Values.show(withUnit)
                    + ", so it may be one too. Declare the column as `text`, and say what it means in a transform.");
        }
        if (withOtherUnit == null) {
            return doubt();
        }
        boolean money = first.isMoney() && Amount.of(withOtherUnit).isMoney();
        return Optional.of(Values.show(withUnit) + " and " + Values.show(withOtherUnit) + " are in different "
                + (money ? "currencies" : "units")
                + ", which cannot be added up. Declare the column as `text`, and split"
                + " it into a number and its " + (money ? "currency" : "unit") + " in a transform.");
    }

    /** The question to ask, if the cells do not settle the mark. */
    private Optional<String> doubt() {
        if (others.isPresent()) {
            return Optional.empty();
        }
        String example = null;
        boolean undecided = points == 0 && commas == 0;
        if (undecided || (commas == 0 && hasWeakEvidence())) {
            if (undecided || !context.supports('.')) {
                // Few prices have three decimals, so 1.200 € is in doubt in any file.
                boolean pointsMayGroup = context.pointsMayGroup() || (undecided && first.isMoney());
                example = ambiguousComma != null && !commasGroup
                        ? ambiguousComma
                        : pointsMayGroup ? ambiguousPoint : null;
            }
        } else if (points == 0 && hasWeakEvidence() && !context.supports(',')) {
            example = ambiguousComma != null ? ambiguousComma : ambiguousPoint;
        }
        return Optional.ofNullable(example)
                .map(text -> Values.show(text) + " can be " + read(Amount.of(text), '.') + " or "
                        + read(Amount.of(text), ',')
                        + ", and the column's other values do not settle it. Give the source `decimal_mark: \".\"` for the"
                        + " first, or `decimal_mark: \",\"` for the second.");
    }

    @Override
    public String toStandard(String text) throws BadValue {
        char mark = mark();
        Amount amount = Amount.of(text);
        String number = read(amount, mark);
        boolean mixed = points > 0 && commas > 0;
        if (number != null && !mixed) {
            return number;
        }
        String other = read(amount, mark == '.' ? ',' : '.');
        if (other == null || other.equals(number)) {
            return number == null ? text : number;
        }
        if (number == null) {
            throw new BadValue("is not a number with the decimal mark '" + mark + "', which "
                    + (given.isPresent()
                            ? "`decimal_mark` gives"
                            : "the column's other values have (see `decimal_mark`)"));
        }
        if (mark == '.' && usualPoints && number.equals(amount.number())) {
            return number;
        }
        throw new BadValue(
                "can be " + number + " or " + other + " in a column that has both decimal marks (see `decimal_mark`)");
    }
}
