package dev.loadstar.sources.layout;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a last row is a total. Its labels rule out most rows; only the rest cost a pass to add up. */
final class TotalRow {
    enum Verdict {
        ROW,
        /** It says "total", and some of its numbers are sums. */
        PERHAPS,
        TOTAL
    }

    private static final int ROWS_BEFORE_GIVING_UP = 10_000;
    private static final Pattern IDENTIFIER = Pattern.compile("(?:.*_)?(?:id|key|code|year)");

    /** How a workbook's sum reads if it was never calculated. */
    private static final Pattern SUM_FORMULA = Pattern.compile("(?is)=(?:sum|subtotal)\\(.*no saved value\\)");

    private final List<String> row;
    private final List<List<String>> sample;
    private final TotalWords words;
    private final Map<Integer, List<ColumnSum>> measures = new LinkedHashMap<>();
    private final List<Integer> labels = new ArrayList<>();
    private boolean formulas;
    private long subtotals;

    /** The table's first rows, {@code sample}, show what its columns hold. */
    TotalRow(List<String> row, List<String> names, List<List<String>> sample) {
        this.row = row;
        this.sample = sample;
        words = new TotalWords(names);
        CellShape.filled(row).forEach(position -> {
            String cell = row.get(position);
            if (SUM_FORMULA.matcher(cell).matches()) {
                formulas = true;
            } else if (CellShape.of(cell) == CellShape.NUMBER
                    && position < names.size()
                    && !(position == 0 && isThirdOfASeries())
                    && !IDENTIFIER.matcher(Names.snakeCase(names.get(position))).matches()) {
                measures.put(
                        position,
                        Stream.of(new ColumnSum(cell, '.'), new ColumnSum(cell, ','))
                                .filter(ColumnSum::isPossible)
                                .toList());
            } else {
                labels.add(position);
            }
        });
    }

    /** Whether there are just three rows, numbered 1, 2, 3 or the like, so that the third is a sum by chance. */
    private boolean isThirdOfASeries() {
        List<String> firsts = Lists.map(sample, cells -> cell(cells, 0));
        return firsts.size() == 3
                && firsts.stream().allMatch(first -> first.matches("\\d{1,9}"))
                && Long.parseLong(firsts.get(1)) == 2 * Long.parseLong(firsts.get(0));
    }

    /** Whether it is a remark, such as who printed the report. A total may stand above it. */
    boolean isRemark() {
        return measures.isEmpty() && !formulas && labels.size() <= 2;
    }

    /** Whether the rows above have to be added up. */
    boolean mayBeTotal() {
        return (formulas || !measures.isEmpty())
                && (saysTotal() || mentionsTotal() || hasWordAmongValues() || lacksLabel());
    }

    private boolean saysTotal() {
        return labels.stream().map(row::get).anyMatch(words::isLabel);
    }

    private boolean mentionsTotal() {
        return labels.stream().map(row::get).anyMatch(words::containsTotalWord);
    }

    private boolean hasWordAmongValues() {
        return labels.stream().anyMatch(position -> isWordAmongValues(row, position));
    }

    private boolean isWordAmongValues(List<String> cells, int position) {
        if (CellShape.at(cells, position) != CellShape.WORD) {
            return false;
        }
        CellShape column = CellShape.ofColumn(sample, position);
        return column == CellShape.NUMBER || column == CellShape.MOMENT;
    }

    /** Whether it lacks a label that other rows have. Constants, such as a currency, and measures are no labels. */
    private boolean lacksLabel() {
        int first = measures.keySet().stream().findFirst().orElse(row.size());
        int width = sample.stream().mapToInt(List::size).max().orElse(0);
        return labels.stream().allMatch(position -> position > 0 && isConstant(position))
                && IntStream.range(0, width)
                        .filter(position -> CellShape.at(row, position) == CellShape.EMPTY)
                        .anyMatch(position -> {
                            CellShape column = CellShape.ofColumn(sample, position);
                            return column != CellShape.EMPTY && (position < first || column != CellShape.NUMBER);
                        });
    }

    private boolean isConstant(int position) {
        return CellShape.at(row, position) == CellShape.WORD
                && sample.stream().allMatch(other -> cell(other, position).equals(row.get(position)));
    }

    private static String cell(List<String> cells, int position) {
        return position < cells.size() ? cells.get(position) : "";
    }

    /** Adds up the rows above, which end with null. */
    Verdict judge(Supplier<@Nullable List<String>> above) {
        boolean named = saysTotal();
        boolean unlabelled = !named && !hasWordAmongValues();
        long rows = 0;
        for (List<String> cells = above.get(); cells != null; cells = above.get()) {
            add(cells, named);
            if (++rows % ROWS_BEFORE_GIVING_UP == 0
                    && unlabelled
                    && measures.values().stream().anyMatch(sums -> sums.stream().allMatch(ColumnSum::isFarPast))) {
                return Verdict.ROW;
            }
        }
        List<ColumnSum> matching = measures.values().stream()
                .flatMap(sums -> sums.stream().filter(ColumnSum::matches).limit(1))
                .toList();
        // Unless the row says "total", one non-zero term is too little: 5 below 5 and 0 is chance.
        boolean sums = formulas || matching.stream().anyMatch(sum -> sum.hasTerms(named ? 1 : 2));
        if (rows < 2 || !sums) {
            return Verdict.ROW;
        }
        if (matching.size() == measures.size() && (!unlabelled || lacksLabel())) {
            return Verdict.TOTAL;
        }
        return named || mentionsTotal() ? Verdict.PERHAPS : Verdict.ROW;
    }

    private void add(List<String> cells, boolean named) {
        boolean subtotal = named && hasTotalLabel(cells);
        subtotals += subtotal ? 1 : 0;
        measures.forEach((position, sums) -> sums.forEach(sum -> sum.add(cell(cells, position), subtotal)));
    }

    private boolean hasTotalLabel(List<String> cells) {
        for (int position = 0; position < cells.size(); position++) {
            if ((position < 2 || labels.contains(position)) && words.isSubtotal(cells.get(position))) {
                return true;
            }
        }
        return false;
    }

    /** The rows above that are labelled as totals too, once they are added up. */
    long subtotals() {
        return subtotals;
    }
}
