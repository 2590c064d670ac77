package dev.loadstar.internal.base.value;

import java.util.Currency;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A number apart from what people write around it: a currency, a percent sign, and brackets or a minus for a loss.
 *
 * @param number its sign and digits, with the decimal mark and the groups as they were written
 * @param unit a currency's sign or code, {@code %}, or empty
 * @param groupsByCommas whether its currency is written as it is where commas group digits, as in $1,200
 */
public record Amount(String number, String unit, boolean groupsByCommas) {
    private static final String PERCENT = "%";
    private static final int LONGEST = 100;
    private static final String MINUS = "\\-\u2212\u2013";
    private static final String UNIT =
            "[A-Z]{0,3}\\p{Sc}|[A-Z]{3}|kr\\.?|Kr\\.?|zł|Kč|Ft|S?Fr\\.?|lei|руб\\.?|Rs\\.?|Rp\\.?|RM|TL|R|[円元원]";

    /** Digits, or the dash that an accountant writes for none. */
    private static final String DIGITS = "[.,]?\\d(?:[\\d.,'\u2019\\h]*\\d)?(?:[eE][+-]?\\d++)?|[" + MINUS + "\u2014]";

    private static final Pattern FORM = Pattern.compile("(?<outer>[(+" + MINUS + "]?)\\h*+(?<before>" + UNIT
            + "|%)?\\h*+"
            + "(?<inner>[(+" + MINUS + "]?)\\h*+(?<digits>" + DIGITS + ")(?<whole>[.,][" + MINUS + "]{1,2})?\\h*+"
            + "(?<first>[)" + MINUS + "]?)\\h*+(?<after>" + UNIT + "|%)?\\h*+(?<last>[)" + MINUS + "]?)");
    private static final Set<String> CODES = Currency.getAvailableCurrencies().stream()
            .map(Currency::getCurrencyCode)
            .collect(Collectors.toUnmodifiableSet());
    private static final Map<String, String> CODE_OF_SIGN = Map.of("$", "USD", "€", "EUR", "£", "GBP", "₹", "INR");
    private static final Set<String> BEFORE_COMMA_GROUPS = Set.of("$", "US$", "USD", "£", "GBP", "¥", "₹");

    /** A text that is no such number is kept whole, for its reader to refuse. */
    public static Amount of(String text) {
        Amount whole = new Amount(text, "", false);
        if (text.length() > LONGEST || isBare(text)) {
            return whole;
        }
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return whole;
        }
        String before = Objects.toString(parts.group("before"), "");
        String after = Objects.toString(parts.group("after"), "");
        String signs = (parts.group("outer") + parts.group("inner") + "0" + parts.group("first") + parts.group("last"))
                .replace('\u2212', '-')
                .replace('\u2013', '-');
        String digits = parts.group("digits");
        boolean dash = digits.length() == 1 && !Character.isDigit(digits.charAt(0));
        Amount amount = new Amount(
                dash ? "0" : (signs.equals("0") ? "" : signs.equals("+0") ? "+" : "-") + digits,
                // In $5 CAD, the code says which dollar it is.
                after.isEmpty() || isCode(before) ? before : after,
                BEFORE_COMMA_GROUPS.contains(before));
        boolean signed = dash
                ? signs.equals("0")
                : switch (signs) {
                    case "0", "+0", "-0", "0-", "(0)" -> true;
                    default -> false;
                };
        boolean needsCurrency = dash || parts.group("whole") != null;
        return signed && areOneUnit(before, after) && (amount.isMoney() || !needsCurrency) ? amount : whole;
    }

    /** Whether it ends in a digit and begins with one, perhaps after a hyphen. Nearly all do, and are spared the pattern. */
    private static boolean isBare(String text) {
        int start = text.startsWith("-") ? 1 : 0;
        return text.length() > start
                && Character.isDigit(text.charAt(start))
                && Character.isDigit(text.charAt(text.length() - 1));
    }

    private static boolean areOneUnit(String before, String after) {
        if (before.isEmpty() || after.isEmpty()) {
            String unit = before + after;
            return isCode(unit) || unit.length() != 3 || !unit.chars().allMatch(Character::isUpperCase);
        }
        return (isSign(before) && isCode(after)) || (isCode(before) && isSign(after));
    }

    private static boolean isCode(String unit) {
        return CODES.contains(unit);
    }

    private static boolean isSign(String unit) {
        return unit.chars().anyMatch(letter -> Character.getType(letter) == Character.CURRENCY_SYMBOL);
    }

    /** Whether two units are spellings of one, as € and EUR are. */
    public static boolean areSame(String unit, String other) {
        return unit.equals(other) || code(unit).equalsIgnoreCase(code(other));
    }

    private static String code(String unit) {
        return CODE_OF_SIGN.getOrDefault(unit, unit.replace(".", ""));
    }

    public boolean isPercentage() {
        return unit.equals(PERCENT);
    }

    public boolean isMoney() {
        return !unit.isEmpty() && !isPercentage();
    }

    /** Whether its currency is only letters, so that it may as well be a code such as R100. */
    public boolean hasLetters() {
        return isMoney() && !isSign(unit);
    }
}
