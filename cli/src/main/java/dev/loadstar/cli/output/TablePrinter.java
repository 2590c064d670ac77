package dev.loadstar.cli.output;

import dev.loadstar.cli.output.Grid.Cell;
import dev.loadstar.cli.output.Style.Ink;
import dev.loadstar.text.Counts;
import dev.loadstar.type.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows for a person to read. */
final class TablePrinter implements RowPrinter {
    private static final Cell NULL = new Cell("NULL", false, Ink.FAINT);

    private final Results results;
    private Grid grid;
    private long rows;

    TablePrinter(Results results) {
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
            cells.add(value == null ? NULL : new Cell(Values.format(value), value instanceof Number, Ink.PLAIN));
        }
        grid.add(cells);
        rows++;
    }

    @Override
    public void finish() {
        grid.flush();
        results.line(results.style().paint(Ink.FAINT, "(" + Counts.of(rows, "row") + ")"));
    }
}
