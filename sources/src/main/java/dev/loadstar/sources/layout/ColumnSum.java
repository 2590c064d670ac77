package dev.loadstar.sources.layout;

import dev.loadstar.internal.base.value.Amount;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.sources.typing.NumberParser;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Adds up a column under one decimal mark, to see whether a cell below it is its sum. */
final class ColumnSum {
    private static final BigDecimal FLOAT_NOISE = new BigDecimal("1e-11");
    private static final int MOST_DIGITS = 40;
    private static final Pattern ORNAMENT = Pattern.compile("[\\p{Sc}\\h'\u2019%)]");

    private final char mark;
    private final @Nullable BigDecimal target;
    private BigDecimal all = BigDecimal.ZERO;
    private BigDecimal details = BigDecimal.ZERO;
    private BigDecimal section = BigDecimal.ZERO;
    private double magnitude;
    private long numbers;
    private long terms;

    ColumnSum(String cell, char mark) {
        this.mark = mark;
        target = amount(cell);
    }

    void add(String cell, boolean subtotal) {
        BigDecimal amount = amount(cell);
        numbers += amount == null ? 0 : 1;
        if (amount != null && amount.signum() != 0) {
            all = all.add(amount);
            details = subtotal ? details : details.add(amount);
            section = section.add(amount);
            magnitude += Math.abs(amount.doubleValue());
            terms++;
        }
        if (subtotal) {
            section = BigDecimal.ZERO;
        }
    }

    /** Whether two or more numbers were added, of which at least {@code least} were not zero. */
    boolean hasTerms(int least) {
        return numbers >= 2 && terms >= least;
    }

    /** Whether it is the sum of all rows, of those that are no subtotals, or of those below the last subtotal. */
    boolean matches() {
        BigDecimal cell = target;
        return cell != null
                && Stream.of(all, details, section)
                        .anyMatch(sum -> sum.subtract(cell).abs().compareTo(FLOAT_NOISE.multiply(cell.abs())) <= 0
                                || (cell.scale() > 0
                                        && sum.setScale(cell.scale(), RoundingMode.HALF_UP)
                                                        .compareTo(cell)
                                                == 0));
    }

    /** Whether terms mostly of one sign already come to a hundred times the cell, so that adding up can stop. */
    boolean isFarPast() {
        double sum = Math.abs(all.doubleValue());
        return target == null || (2 * sum > magnitude && sum > 100 * Math.abs(target.doubleValue()));
    }

    /** Whether the cell below can be a number under this mark at all. */
    boolean isPossible() {
        return target != null;
    }

    private @Nullable BigDecimal amount(String cell) {
        if (cell.length() < MOST_DIGITS && NumberParser.isPlain(cell, mark, 1)) {
            return new BigDecimal(cell.replace(mark, '.'));
        }
        String number = Amount.of(Padding.strip(cell)).number();
        if (cell.isEmpty() || CellShape.of(number) != CellShape.NUMBER) {
            return null;
        }
        String group = mark == '.' ? "," : ".";
        String text = ORNAMENT.matcher(number).replaceAll("");
        int grouped = text.lastIndexOf(group);
        if (grouped >= 0 && !text.substring(grouped + 1).matches("\\d{3}(?:\\D\\d*)?")) {
            return null;
        }
        try {
            return new BigDecimal(
                    text.replace(group, "").replace(mark, '.').replace('(', '-').replace('\u2212', '-'));
        } catch (NumberFormatException e) {
            return null;
        }
    }
}
