package dev.loadstar.sources.layout;

import dev.loadstar.internal.base.value.Amount;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.sources.typing.NumberParser;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What a cell looks like, whatever its column's type. It tells rows from other lines, and never parses a value. */
enum CellShape {
    EMPTY("(?i)|#?n/?a|nan|null|none|\\\\N|[-?.]++"),
    MOMENT("(?i)(?:\\d{1,4}([-/.])\\d\\d?\\1(?:\\d\\d?|\\d{4})|\\d{4}-\\d\\d|\\d\\d?[- ]\\p{L}{3,9}[- ]\\d{2,4}"
            + "|\\p{L}{3,9} \\d\\d?, \\d{4}|\\d\\d?(?=:\\d\\d))(?:[T :][-+\\d:. ]*+(?:[AP]M|Z|UTC)?)?"),
    NUMBER("[-+\u2212(]?\\p{Sc}?\\h?[-\u2212]?[.,]?\\d[\\d.,'\u2019\\h]*+(?:[eE][-+]?\\d{1,3})?[%\\p{Sc}]?\\)?"),
    /** A truth value, a UUID or a mail address, none of which names a column. */
    TOKEN("(?i)true|false|\\p{XDigit}{8}(?:-?\\p{XDigit}{4}){3}-?\\p{XDigit}{12}|[\\w.+-]++@[\\w-]++\\.[\\w.-]++"),
    WORD("(?s).*");

    private static final int LONGEST_VALUE = 80;
    private static final List<CellShape> ALL = List.of(values());

    @SuppressWarnings("ImmutableEnumChecker") // A pattern is immutable.
    private final Pattern pattern;

    CellShape(String pattern) {
        this.pattern = Pattern.compile(pattern);
    }

    static CellShape of(String cell) {
        String text = Padding.strip(cell);
        if (text.length() > LONGEST_VALUE) {
            return WORD;
        }
        // Each of a source's files has its sample shaped, so the commonest cells are spared the patterns.
        if (NumberParser.isPlain(text, '.', 1)) {
            return NUMBER;
        }
        for (CellShape shape : ALL) {
            if (shape != WORD && shape.pattern.matcher(text).matches()) {
                return shape;
            }
        }
        Amount amount = Amount.of(text);
        // R1 and 2024 USD may well name columns.
        boolean mayBeName = amount.hasLetters() && NumberParser.isPlain(amount.number(), '.', 0);
        return !mayBeName && NUMBER.pattern.matcher(amount.number()).matches() ? NUMBER : WORD;
    }

    static CellShape at(List<String> row, int position) {
        return position < row.size() ? of(row.get(position)) : EMPTY;
    }

    /** The shape of most of a column's filled cells. */
    static CellShape ofColumn(List<List<String>> rows, int position) {
        int[] counts = new int[ALL.size()];
        int filled = 0;
        for (List<String> row : rows) {
            CellShape shape = at(row, position);
            if (shape != EMPTY) {
                filled++;
                if (2 * ++counts[ALL.indexOf(shape)] > rows.size()) {
                    return shape;
                }
            }
        }
        for (int i = 0; i < counts.length; i++) {
            if (2 * counts[i] > filled) {
                return ALL.get(i);
            }
        }
        return filled == 0 ? EMPTY : WORD;
    }

    static IntStream filled(List<String> row) {
        return IntStream.range(0, row.size()).filter(position -> at(row, position) != EMPTY);
    }

    boolean isValue() {
        return this != EMPTY && this != WORD;
    }
}
