package dev.loadstar.model;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a metric is shown to a person. It never changes a value that a program reads.
 *
 * @param pattern in the part of the notation that {@link DecimalFormat} and spreadsheets share
 */
public record MetricFormat(String pattern) {
    public static final String CHOICES = "integer, number, money, percent or a pattern such as \"$#,##0.00\"";

    private static final Pattern SHAPE = Pattern.compile(
            "([^#0-9.,;'\"\\\\]{0,20})((?:#{1,3},)?#{0,3}0{1,9}|(?:#{1,3},)?#{1,3})(\\.(?=[0#])0{0,15}#{0,15})?([^#0-9,;'\"\\\\]{0,20})");

    public static Optional<MetricFormat> parse(String text) {
        String pattern = switch (text) {
            case "integer" -> "#,##0";
            case "number", "decimal" -> "#,##0.##";
            case "money", "currency" -> "#,##0.00";
            case "percent" -> "#,##0.0%";
            default -> text;
        };
        return SHAPE.matcher(pattern).matches() ? Optional.of(new MetricFormat(pattern)) : Optional.empty();
    }

    /** The text before the digits, such as a currency sign. */
    public String prefix() {
        return part(1);
    }

    /** The pattern of the digits alone. */
    public String digits() {
        return part(2) + part(3);
    }

    /** The text after the digits. A percent sign on either side makes the number a hundred times as large. */
    public String suffix() {
        return part(4);
    }

    public boolean isPercent() {
        return pattern.contains("%");
    }

    /** A number in this format, rounded half away from zero as it is written. */
    public String show(Number value) {
        DecimalFormat format = new DecimalFormat(digits(), DecimalFormatSymbols.getInstance(Locale.ROOT));
        format.setRoundingMode(RoundingMode.HALF_UP);
        BigDecimal exact = new BigDecimal(value.toString()).scaleByPowerOfTen(isPercent() ? 2 : 0);
        String digits = format.format(exact.abs());
        boolean negative = exact.signum() < 0 && digits.chars().anyMatch(digit -> digit >= '1' && digit <= '9');
        return (negative ? "-" : "") + prefix() + digits + suffix();
    }

    private String part(int group) {
        Matcher parts = SHAPE.matcher(pattern);
        return parts.matches() ? Objects.requireNonNullElse(parts.group(group), "") : "";
    }
}
