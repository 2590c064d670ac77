package dev.loadstar.tools.init;

import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Pattern;

/** Whether a column's values are all numbers with one decimal mark, and the type that holds them. */
final class NumberGuess {
    /** What every backend holds exactly. */
    static final int EXACT_DIGITS = 15;

    private static final int MOST_PLACES = 6;
    private static final int DOUBLE_DIGITS = 17;

    private final char mark;
    private final Pattern form;
    private boolean possible = true;
    private boolean marked;
    private boolean fractional;
    private int whole;
    private int places;
    private int digits;

    NumberGuess(char mark) {
        this.mark = mark;
        String group = mark == '.' ? "[, ']" : "[. ']";
        // A leading zero, or a plus before many digits, belongs to a code or a telephone number.
        form = Pattern.compile(
                "(?:-|\\+(?![\\d ]{8}))?(?:0|[1-9]\\d{0,30}|[1-9]\\d{0,2}(?:" + group + "\\d{3}){1,6}|(?=[" + mark
                        + "]\\d))(?:[" + mark + "]\\d{1,30}(?:[eE][+-]?\\d{1,2})?|[eE][+-]\\d{1,2})?");
    }

    void see(String text) {
        possible = possible && !text.isEmpty() && form.matcher(text).matches() && !text.matches("[+-]?[eE].*|[+-]");
        if (possible) {
            marked |= text.indexOf('.') >= 0 || text.indexOf(',') >= 0;
            BigDecimal number =
                    new BigDecimal(text.replaceAll("[^\\deE+" + mark + "-]", "").replace(mark, '.'));
            BigDecimal bare = number.stripTrailingZeros();
            fractional |= bare.scale() > 0;
            whole = Math.max(whole, number.precision() - number.scale());
            places = Math.max(places, number.scale() > MOST_PLACES ? bare.scale() : number.scale());
            digits = Math.max(digits, bare.precision());
        }
    }

    boolean isPossible() {
        return possible;
    }

    /** Whether any value has a point or a comma, so that the choice of mark matters. */
    boolean isMarked() {
        return marked;
    }

    /** Empty if no numeric type holds every digit on every backend. */
    Optional<Type> type(String name) {
        if (places == 0 || (!fractional && NameHints.isIdentifier(name))) {
            return whole <= 18 ? Optional.of(Type.INTEGER) : Optional.empty();
        }
        int scale = NameHints.isMoney(name) && whole + 2 <= EXACT_DIGITS ? Math.max(2, places) : places;
        if (whole + scale <= EXACT_DIGITS && (scale <= MOST_PLACES || NameHints.isMoney(name))) {
            return Optional.of(Type.decimal(Math.min(EXACT_DIGITS, Math.max(12, whole + scale + 2)), scale));
        }
        boolean roundsMoney = digits > EXACT_DIGITS && places <= MOST_PLACES;
        return digits <= DOUBLE_DIGITS && !roundsMoney ? Optional.of(Type.DOUBLE) : Optional.empty();
    }
}
