package dev.loadstar.cli.rows;

import dev.loadstar.cli.output.Grid;
import dev.loadstar.cli.output.Grid.Cell;
import dev.loadstar.cli.output.Results;
import dev.loadstar.cli.output.Style.Ink;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.metric.Heading;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Rows for a person to read. */
final class TablePrinter implements RowPrinter {
    private static final Cell NULL = new Cell("NULL", false, Ink.FAINT);

    private static final int PLACES = 4;

    private final Results results;
    private final List<Heading> headings;
    private Grid grid;
    private long rows;

    TablePrinter(Results results, List<Heading> headings) {
        this.headings = headings;
        this.results = results;
        this.grid = new Grid(results, List.of());
    }

    @Override
    public void columns(List<String> names) {
        grid = new Grid(results, names);
    }

    @Override
    public void row(List<@Nullable Object> values) {
        List<Cell> cells = new ArrayList<>(values.size());
        for (Object value : values) {
            cells.add(value == null ? NULL : new Cell(shown(value, cells.size()), value instanceof Number, Ink.PLAIN));
        }
        grid.add(cells);
        rows++;
    }

    /** Only metrics are grouped and rounded: another number may be a year or a code. */
    private String shown(Object value, int column) {
        if (headings.isEmpty()
                || !headings.get(column).metric()
                || !(value instanceof Number number)
                || !Double.isFinite(number.doubleValue())) {
            return Values.format(value);
        }
        return headings.get(column).format().map(format -> format.show(number)).orElseGet(() -> grouped(number));
    }

    private static String grouped(Number number) {
        BigDecimal decimal = new BigDecimal(number.toString());
        if (number instanceof Double) {
            int leadingZeros = Math.max(0, decimal.scale() - decimal.precision());
            decimal = decimal.setScale(PLACES + leadingZeros, RoundingMode.HALF_UP)
                    .stripTrailingZeros();
        }
        return String.format(Locale.ROOT, "%,." + Math.max(0, decimal.scale()) + "f", decimal);
    }

    @Override
    public void finish() {
        grid.flush();
        results.line(results.style().paint(Ink.FAINT, "(" + Counts.of(rows, "row") + ")"));
    }
}
