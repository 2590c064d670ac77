package dev.loadstar.cli.output;

import dev.loadstar.cli.output.Style.Ink;
import dev.loadstar.internal.base.Lists;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Rows in aligned columns under a header. The first rows set the widths and the rest stream, so its memory is bounded.
 * No cell is ever cut short: a wider one pushes its neighbours aside.
 */
public final class Grid {
    private static final int MOST_ROWS_HELD = 1000;
    private static final int MOST_CHARACTERS_HELD = 1_000_000;
    private static final int WIDEST_PADDING = 66;

    private final Results results;
    private final List<String> header;
    private final int[] widths;
    private final boolean[] numeric;
    private final List<List<Cell>> held = new ArrayList<>();
    private long charactersHeld;
    private boolean streaming;

    /** One cell's text, made printable. A column with a number in it is aligned to the right. */
    public static final class Cell {
        private final String text;
        private final boolean number;
        private final Ink ink;

        public Cell(String text, boolean number, Ink ink) {
            this.text = Printable.oneLine(text);
            this.number = number;
            this.ink = ink;
        }

        public static Cell text(String text) {
            return new Cell(text, false, Ink.PLAIN);
        }

        static Cell number(String text) {
            return new Cell(text, true, Ink.PLAIN);
        }
    }

    public Grid(Results results, List<String> header) {
        this.results = results;
        this.header = header;
        this.widths = new int[header.size()];
        this.numeric = new boolean[header.size()];
    }

    public void add(List<Cell> row) {
        if (streaming) {
            print(row);
            return;
        }
        held.add(row);
        measure(row);
        if (held.size() >= MOST_ROWS_HELD || charactersHeld >= MOST_CHARACTERS_HELD) {
            flush();
        }
    }

    /** Prints what is held back. Called after the last row. */
    public void flush() {
        if (streaming) {
            return;
        }
        streaming = true;
        List<Cell> names = Lists.map(header, name -> new Cell(name, false, Ink.BOLD));
        measure(names);
        print(names);
        print(Arrays.stream(widths)
                .mapToObj(width -> new Cell("-".repeat(width), false, Ink.FAINT))
                .toList());
        held.forEach(this::print);
        held.clear();
    }

    private void measure(List<Cell> row) {
        for (int column = 0; column < row.size(); column++) {
            Cell cell = row.get(column);
            widths[column] = Math.max(widths[column], Math.min(WIDEST_PADDING, Printable.width(cell.text)));
            numeric[column] |= cell.number;
            charactersHeld += cell.text.length() + 1;
        }
    }

    private void print(List<Cell> row) {
        StringBuilder line = new StringBuilder();
        int spaces = 0;
        for (int column = 0; column < row.size(); column++) {
            Cell cell = row.get(column);
            int padding = Math.max(0, widths[column] - Printable.width(cell.text));
            spaces += numeric[column] ? padding : 0;
            if (!cell.text.isEmpty()) {
                line.append(" ".repeat(spaces)).append(results.style().paint(cell.ink, cell.text));
                spaces = 0;
            }
            spaces += 2 + (numeric[column] ? 0 : padding);
        }
        results.line(line.toString());
    }
}
