package dev.loadstar.tools.init.types;

import dev.loadstar.internal.base.value.Amount;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Whether a column's values are all numbers with one decimal mark, and the type that holds them. */
public final class NumberGuess {
    /** What every backend holds exactly. */
    public static final int EXACT_DIGITS = 15;

    private static final int MOST_PLACES = 6;
    private static final int DOUBLE_DIGITS = 17;

    /** Room for tomorrow's 12.25%. */
    private static final int PERCENT_PLACES = 4;

    private static final Pattern DATE_FIRST =
            Pattern.compile("(?:19|20)\\d\\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\\d|3[01])\\d*");

    private final char mark;
    private final Pattern form;
    private boolean possible = true;
    private boolean marked;
    private boolean fractional;
    private int whole;
    private int places;
    private int digits;
    private double least = Double.POSITIVE_INFINITY;
    private double greatest = Double.NEGATIVE_INFINITY;
    private boolean dates = true;
    private final List<String> units = new ArrayList<>();
    private boolean bare;
    private boolean likeCodes = true;
    private boolean commasGroup = true;

    public NumberGuess(char mark) {
        this.mark = mark;
        String group = (mark == '.' ? "[," : "[.") + " \u00A0\u202F\u2009'\u2019]";
        String lakhs = mark == '.' ? "|[1-9]\\d?(?:,\\d\\d){1,6},\\d{3}" : "";
        // A leading zero, or a plus before many digits, belongs to a code or a telephone number.
        form = Pattern.compile("(?:-|\\+(?![\\d ]{8}))?(?:0|[1-9]\\d{0,30}|[1-9]\\d{0,2}(?:" + group + "\\d{3}){1,6}"
                + lakhs + "|(?=[" + mark + "]\\d))(?:[" + mark + "]\\d{1,30}(?:[eE][+-]?\\d{1,2})?|[eE][+-]\\d{1,2})?");
    }

    public void see(String cell) {
        if (!possible) {
            return;
        }
        Amount amount = Amount.of(cell);
        String text = amount.number();
        possible = !text.isEmpty() && form.matcher(text).matches() && !text.matches("[+-]?[eE].*|[+-]");
        if (!possible) {
            return;
        }
        boolean hasMark = text.indexOf('.') >= 0 || text.indexOf(',') >= 0;
        marked |= hasMark;
        BigDecimal number = new BigDecimal(
                        text.replaceAll("[^\\deE+" + mark + "-]", "").replace(mark, '.'))
                .scaleByPowerOfTen(amount.isPercentage() ? -2 : 0);
        BigDecimal stripped = number.stripTrailingZeros();
        fractional |= stripped.scale() > 0;
        whole = Math.max(whole, number.precision() - number.scale());
        places = Math.max(places, number.scale() > MOST_PLACES ? stripped.scale() : number.scale());
        digits = Math.max(digits, stripped.precision());
        least = Math.min(least, number.doubleValue());
        greatest = Math.max(greatest, number.doubleValue());
        dates = dates && DATE_FIRST.matcher(text).matches();
        commasGroup &= amount.groupsByCommas() || text.indexOf(',') < 0;
        if (amount.unit().isEmpty()) {
            bare |= number.signum() != 0;
        } else {
            likeCodes &= amount.hasLetters() && !hasMark;
            if (units.size() < 2 && units.stream().noneMatch(unit -> Amount.areSame(unit, amount.unit()))) {
                units.add(amount.unit());
            }
        }
    }

    /** The first two different currencies, or {@code %}, that its values are written with. */
    public List<String> units() {
        return units;
    }

    /** Whether some values are percentages and others are not, so that 12 may be meant as 12%. */
    public boolean isPartlyPercent() {
        return bare && units.contains("%");
    }

    /** Whether its currencies are only letters before or after whole numbers, as in R100 or RM 101. */
    public boolean isLikeCodes() {
        return !units.isEmpty() && likeCodes;
    }

    /** Whether it has commas that could as well be decimal marks: 1,200 does, and $1,200 does not. */
    public boolean hasDoubtfulCommas() {
        return !commasGroup;
    }

    public boolean isFractional() {
        return fractional;
    }

    boolean isWithin(double first, double last) {
        return least >= first && least <= greatest && greatest <= last;
    }

    boolean beginsWithDates() {
        return dates;
    }

    public boolean isPossible() {
        return possible;
    }

    /** Whether any value has a point or a comma, so that the choice of mark matters. */
    public boolean isMarked() {
        return marked;
    }

    /** Empty if no numeric type holds every digit on every backend. */
    public Optional<Type> type(ColumnName name) {
        boolean priced = !units.isEmpty() && !units.contains("%");
        if (!priced && (places == 0 || (!fractional && units.isEmpty() && name.isIdentifier()))) {
            return whole <= 18 ? Optional.of(Type.INTEGER) : Optional.empty();
        }
        boolean money = priced || name.isMoney();
        int scale = money && whole + 2 <= EXACT_DIGITS ? Math.max(2, places) : places;
        if (units.contains("%") && whole + PERCENT_PLACES <= EXACT_DIGITS) {
            scale = Math.max(PERCENT_PLACES, scale);
        }
        if (whole + scale <= EXACT_DIGITS && (scale <= MOST_PLACES || money || !units.isEmpty())) {
            return Optional.of(Type.decimal(Math.min(EXACT_DIGITS, Math.max(12, whole + scale + 2)), scale));
        }
        boolean roundsMoney = digits > EXACT_DIGITS && places <= MOST_PLACES;
        return digits <= DOUBLE_DIGITS && !roundsMoney ? Optional.of(Type.DOUBLE) : Optional.empty();
    }
}
