package dev.loadstar.sources.xlsx;

import dev.loadstar.internal.base.text.Names;
import dev.loadstar.sources.table.TypedCell;
import dev.loadstar.sources.xlsx.Workbook.Line;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Picks the header among a sheet's first rows. Rows above it are dropped, so it must never pick a row of data. */
final class HeaderChoice {
    /** More rows than this that are shaped like the table are taken to be the table. */
    private static final int MOST_WIDE_TITLES = 3;

    private final List<Line> lines;
    private final long[] names;
    private final int widest;

    HeaderChoice(List<Line> lines, Set<String> looseDeclared) {
        this.lines = lines;

        names = lines.stream()
                .mapToLong(line -> line.cells().values().stream()
                        .map(cell -> Names.loose(cell.text()))
                        .distinct()
                        .filter(looseDeclared::contains)
                        .count())
                .toArray();
        widest = rows().map(this::width).max().orElseThrow();
    }

    Line header() {
        int row = rows().filter(this::mayBeHeader)
                .boxed()
                .max(Comparator.comparingLong(i -> names[i]))
                .orElseThrow();
        return lines.get((isData(row) ? insteadOfData(row) : belowWideTitles(row)).orElse(row));
    }

    private boolean mayBeHeader(int row) {
        boolean narrow = width(row) * 2 <= widest;
        boolean title = narrow || (width(row) < widest && hasBlankBelow(row));
        return !title || names[row] > 1 || (names[row] == 1 && width(row) > 1 && !narrow);
    }

    /** A row of text is data too if it follows typed cells and only remarks beside the table make it wide. */
    private boolean isData(int row) {
        return isTyped(row)
                || (row > 0
                        && row + 1 < lines.size()
                        && isTyped(row - 1)
                        && !hasBlankBelow(row - 1)
                        && rows().skip(row + 1L).allMatch(below -> width(below) * 2 <= width(row)));
    }

    /** A row with more declared names, or else the widest labels in the nearest block above. */
    private Optional<Integer> insteadOfData(int data) {
        return rows().filter(
                        row -> names[row] > names[data] || (row < data && names[row] == names[data] && isLabels(row)))
                .boxed()
                .max(Comparator.<Integer>comparingLong(row -> names[row])
                        .thenComparingInt(this::blanksAbove)
                        .thenComparingInt(this::width));
    }

    /** Titles as wide as the table are known by what follows: a blank row, labels, and then typed cells. */
    private Optional<Integer> belowWideTitles(int top) {
        return rows().filter(this::isTyped)
                .filter(row -> row > top)
                .limit(1)
                .map(body -> body - 1)
                .filter(row -> row > top && row - top <= MOST_WIDE_TITLES && hasBlankBelow(row - 1))
                .filter(row -> isLabels(row) && width(row) >= width(top) && names[row] >= names[top])
                .boxed()
                .findFirst();
    }

    private IntStream rows() {
        return IntStream.range(0, lines.size());
    }

    private int width(int row) {
        return lines.get(row).cells().size();
    }

    private boolean isTyped(int row) {
        return lines.get(row).cells().values().stream().anyMatch(cell -> cell.kind() != TypedCell.Kind.TEXT);
    }

    private boolean isLabels(int row) {
        return width(row) > 1 && !isTyped(row);
    }

    private int blanksAbove(int row) {
        return lines.get(row).number() - row - 1;
    }

    private boolean hasBlankBelow(int row) {
        return row + 1 < lines.size() && blanksAbove(row + 1) > blanksAbove(row);
    }
}
