package dev.loadstar.sources.layout;

import dev.loadstar.internal.base.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A header of several rows: where it begins, what it calls the columns, and how an undeclared one is known. */
public final class HeaderRows {
    private static final Pattern RULE = Pattern.compile("[-=_+ ]{2,}");
    private static final Pattern UNIT = Pattern.compile(
            "\\[.*]|\\(\\D.*\\)|in .{1,12}|[%\\p{Sc}]|°.?|[kmc]?[gm]|[kM]Wh?|m/s|km/h|hPa|pcs|EUR|USD|GBP|CHF");

    /** How sure it is that a row names the columns and is no data. */
    enum Evidence {
        NONE,
        SOME,
        PLAIN
    }

    private HeaderRows() {}

    /** The first of the header's {@code height} lines, given one of them. */
    public static int first(List<TableTop.Line> lines, int found, int height) {
        if (height == 1 || found == 0) {
            return found;
        }
        List<List<String>> body =
                Lists.map(lines.subList(Math.min(lines.size(), found + height), lines.size()), TableTop.Line::cells);
        boolean hasValues = !valueColumns(body).isEmpty();
        int last = found;
        while (hasValues
                && last + 1 < Math.min(lines.size(), found + height)
                && !isData(lines.get(last + 1).cells(), body)) {
            last++;
        }
        int first = found;
        while (first > 0
                && last - first + 1 < height
                && (hasValues || groups(lines.get(first - 1), lines.get(first)))) {
            first--;
        }
        return first;
    }

    /** Whether a line directly above another is more than a title in the first cell. */
    private static boolean groups(TableTop.Line upper, TableTop.Line lower) {
        return upper.number() + 1 == lower.number()
                && CellShape.filled(upper.cells()).anyMatch(position -> position > 0);
    }

    /**
     * Each column's cells, joined by spaces. A merged cell has its text in the first of its columns, so an empty cell
     * continues the one at its left where both have names below them, and no cell further up parts them.
     */
    public static List<String> names(List<List<String>> rows) {
        List<String> names = new ArrayList<>();
        int width = rows.stream().mapToInt(List::size).max().orElse(0);
        List<String> left = List.of();
        for (int column = 0; column < width; column++) {
            int position = column;
            List<String> cells =
                    new ArrayList<>(Lists.map(rows, row -> position < row.size() ? row.get(position) : ""));
            for (int row = 1; row < cells.size(); row++) {
                if (RULE.matcher(cells.get(row)).matches()) {
                    cells.set(row, "");
                }
            }
            for (int row = 0; cells.get(row).isEmpty() && hasNameBelow(cells, row) && hasNameBelow(left, row); row++) {
                cells.set(row, left.get(row));
            }
            names.add(cells.stream().filter(cell -> !cell.isEmpty()).collect(Collectors.joining(" ")));
            left = cells;
        }
        return names;
    }

    private static boolean hasNameBelow(List<String> cells, int row) {
        return cells.stream().skip(row + 1L).anyMatch(cell -> !cell.isEmpty());
    }

    /** Whether a row has values like those of the rows below it. Years, and numbers that count from 1, are names. */
    static boolean isData(List<String> row, List<List<String>> body) {
        List<Integer> filled = Lists.filter(valueColumns(body), column -> CellShape.at(row, column) != CellShape.EMPTY);
        return !filled.isEmpty()
                && filled.stream().allMatch(column -> CellShape.at(row, column) == CellShape.ofColumn(body, column))
                && !filled.stream()
                        .allMatch(column -> TableTop.isYear(row, column)
                                && !body.stream().allMatch(below -> TableTop.isYear(below, column)))
                && !(filled.size() > 2
                        && IntStream.range(0, filled.size())
                                .allMatch(i -> row.get(filled.get(i)).matches("0?" + (i + 1))));
    }

    /** Judges a row by its words above columns that hold nothing but values. */
    static Evidence namesColumns(List<String> row, List<List<String>> body) {
        if (row.stream().anyMatch(cell -> cell.length() > 2) && row.stream().allMatch(RULE.asMatchPredicate())) {
            return Evidence.PLAIN;
        }
        if (IntStream.range(0, row.size())
                .anyMatch(column -> CellShape.at(row, column).isValue())) {
            return Evidence.NONE;
        }
        List<String> words = CellShape.filled(row)
                .filter(column -> CellShape.ofColumn(body, column).isValue()
                        && body.stream()
                                .noneMatch(below -> CellShape.at(below, column) == CellShape.WORD
                                        && !below.get(column).equals(row.get(column))))
                .mapToObj(row::get)
                .toList();
        if (words.isEmpty()) {
            return Evidence.NONE;
        }
        boolean lacksKey =
                row.get(0).isEmpty() && body.stream().noneMatch(below -> CellShape.at(below, 0) == CellShape.EMPTY);
        return lacksKey
                        || words.stream().anyMatch(UNIT.asMatchPredicate())
                        || Set.copyOf(words).size() > 1
                ? Evidence.PLAIN
                : Evidence.SOME;
    }

    private static List<Integer> valueColumns(List<List<String>> body) {
        return IntStream.range(0, body.stream().mapToInt(List::size).max().orElse(0))
                .filter(column -> CellShape.ofColumn(body, column).isValue())
                .boxed()
                .toList();
    }
}
