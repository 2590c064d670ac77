package dev.loadstar.sources.layout;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a table's rows show about its layout, for init.  */
public final class Survey {
    private static final int SAMPLE = 200;
    private static final int FEWEST_PERIODS = 3;
    private static final String MONTH =
            "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)";
    private static final Pattern PERIOD =
            Pattern.compile("(?i)(?:(?:fy|y)?(?:19|20)\\d\\d|" + MONTH + "|m(?:0?[1-9]|1[0-2])|q[1-4])(?:[-/. _]?(?:"
                    + MONTH + "|[mq]?\\d{1,4})){0,2}|\\d\\d?[-/.]\\d\\d?[-/.]\\d{2,4}");

    private static final Pattern ID = Pattern.compile("(?:.*_)?(?:id|no|number|code|order|invoice|year)");

    private final List<String> names;
    private final List<List<String>> whole = new ArrayList<>();
    private final List<List<String>> shortRows = new ArrayList<>();
    private final Groups groups;
    private long rows;
    private long tooShort;
    private long tooLong;
    private long comments;
    private boolean hasBackslash;
    private boolean endsShort;

    /** Reads all rows, or only the first if it is {@code brief}. */
    public Survey(RawTable table, boolean brief) {
        names = Reshaped.names(table);
        groups = new Groups(names.size());
        // A sheet gives only the cells that are asked for, and text gives all without decoding them strictly.
        Set<Integer> wanted = table.hasTypedCells() ? Set.copyOf(Lists.generate(names.size(), i -> i)) : Set.of();
        try (Records records = table.records(wanted)) {
            for (var cells = records.next(); cells != null && !(brief && rows == SAMPLE); cells = records.next()) {
                add(Stream.of(cells)
                        .map(cell -> cell == null ? "" : Padding.strip(cell))
                        .toList());
            }
        }
    }

    private void add(List<String> row) {
        rows++;
        endsShort = row.size() < names.size();
        if (row.size() == names.size()) {
            groups.add(row);
            keep(row, whole);
            return;
        }
        comments += row.get(0).startsWith("#") ? 1 : 0;
        hasBackslash = hasBackslash || row.stream().anyMatch(cell -> cell.contains("\\"));
        if (row.size() < names.size()) {
            tooShort++;
            keep(row, shortRows);
        } else {
            tooLong++;
        }
    }

    private static void keep(List<String> row, List<List<String>> sample) {
        if (sample.size() < SAMPLE) {
            sample.add(row);
        }
    }

    public int width() {
        return names.size();
    }

    public long rows() {
        return rows;
    }

    /** The rows that do not have a cell for each column. */
    public long malformed() {
        return tooShort + tooLong;
    }

    public boolean hasMalformedComments() {
        return comments > 0;
    }

    public boolean hasMalformedEscapes() {
        return hasBackslash;
    }

    public boolean hasDistinctNames() {
        return Set.copyOf(names).size() == names.size();
    }

    /** Whether a column holds numbers or dates, which shows that the words above it are no row. */
    public boolean hasValues() {
        return IntStream.range(0, names.size())
                .anyMatch(column -> CellShape.ofColumn(whole, column).isValue());
    }

    /** Whether the short rows only lack empty cells at their ends: the others are in place, and it is no lone accident. */
    public boolean lacksOnlyLastCells() {
        boolean mayBeCutOff = tooShort == 1 && endsShort;
        if (tooShort == 0 || tooLong > 0 || mayBeCutOff) {
            return false;
        }
        List<List<String>> all = Lists.concat(whole, shortRows);
        List<CellShape> shapes = Lists.generate(names.size(), column -> CellShape.ofColumn(all, column));
        boolean inPlace = shortRows.stream()
                .allMatch(row -> (row.size() > 1 || names.size() == 2)
                        && CellShape.filled(row)
                                .allMatch(column -> !shapes.get(column).isValue()
                                        || CellShape.at(row, column) == shapes.get(column)));
        return inPlace
                && (tooShort > 1
                        || whole.stream()
                                .anyMatch(row -> row.get(row.size() - 1).isEmpty()));
    }

    /** The columns of labels that stand only on the first row of each group. Filling in a number would count it again. */
    public List<String> groupLabels() {
        return IntStream.range(0, names.size())
                .filter(column -> groups.isOnFirstRows(column)
                        && (CellShape.ofColumn(whole, column) != CellShape.NUMBER
                                || (column == 0
                                        && ID.matcher(Names.snakeCase(names.get(0)))
                                                .matches())))
                .mapToObj(names::get)
                .filter(name -> Collections.frequency(names, name) == 1)
                .toList();
    }

    /** The columns to keep, if the others are months, years or the like. */
    public Optional<List<String>> besidePeriods() {
        List<String> others = Lists.filter(names, name -> !PERIOD.matcher(name).matches());
        long periods = IntStream.range(0, names.size())
                .filter(column ->
                        !others.contains(names.get(column)) && CellShape.ofColumn(whole, column) != CellShape.WORD)
                .count();
        return Optional.of(others).filter(any -> periods >= FEWEST_PERIODS);
    }
}
