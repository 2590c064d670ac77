package dev.loadstar.sources.layout;

import dev.loadstar.internal.base.Lists;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Detects rows that were swallowed into one cell by two stray quotes, such as inch marks, as opposed to a real cell of
 * several lines.
 *
 * @param width the cells of a row
 * @param spaced whether a space follows the file's delimiters; if not, one with a space is taken for prose
 */
public record StrayQuotes(String delimiter, int width, boolean spaced) {
    private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");

    /** Whether one of a record's cells holds rows. */
    public boolean swallowRows(List<String> record) {
        for (int i = 0; width > 1 && i < record.size(); i++) {
            String cell = record.get(i);
            if ((cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0)
                    && cell.contains(delimiter)
                    && holdsRows(record, i)) {
                return true;
            }
        }
        return false;
    }

    private boolean holdsRows(List<String> record, int position) {
        List<String> lines = List.of(LINE_END.split(record.get(position), -1));
        List<List<String>> inner = lines.subList(1, lines.size() - 1).stream()
                .filter(line -> !line.isBlank())
                .map(this::cells)
                .toList();
        List<String> first = new ArrayList<>(record.subList(0, position));
        first.addAll(cells(lines.get(0)));
        if (!inner.isEmpty()) {
            List<List<String>> rows = Lists.filter(inner, this::isRow);
            return 2 * rows.size() > inner.size() && areAlike(first.size() == width ? first : record, rows);
        }
        // Quotes on neighbouring lines make one row of two.
        List<String> last = new ArrayList<>(cells(lines.get(lines.size() - 1)));
        last.addAll(record.subList(position + 1, record.size()));
        return isRow(first)
                && isRow(last)
                && !isProse(cells(lines.get(0)))
                && !isProse(cells(lines.get(lines.size() - 1)))
                && areAlike(first, List.of(last))
                && (delimiter.equals("\t")
                        || width > 2
                        || values(first).findAny().isPresent());
    }

    private List<String> cells(String line) {
        List<String> cells = new ArrayList<>();
        int start = 0;
        for (int end = line.indexOf(delimiter); end >= 0; end = line.indexOf(delimiter, start)) {
            cells.add(line.substring(start, end));
            start = end + delimiter.length();
        }
        cells.add(line.substring(start));
        return cells;
    }

    private boolean isRow(List<String> cells) {
        return cells.size() == width
                && !isProse(cells)
                // Lines of an address or of JSON end in a comma.
                && (width > 2 || delimiter.equals("\t") || !cells.get(1).isBlank());
    }

    private boolean isProse(List<String> cells) {
        return !spaced
                && !delimiter.equals("\t")
                && cells.stream().skip(1).anyMatch(cell -> cell.startsWith(" "))
                && cells.stream().skip(1).allMatch(cell -> cell.isEmpty() || cell.startsWith(" "));
    }

    /** Whether most of the rows have a number or a date where the model row has one, if it has any. */
    private static boolean areAlike(List<String> model, List<List<String>> rows) {
        return values(model).findAny().isEmpty()
                || values(model).anyMatch(i -> CellShape.ofColumn(rows, i) == CellShape.at(model, i));
    }

    private static IntStream values(List<String> row) {
        return IntStream.range(0, row.size()).filter(i -> CellShape.at(row, i).isValue());
    }
}
