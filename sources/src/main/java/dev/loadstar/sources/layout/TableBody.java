package dev.loadstar.sources.layout;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.SourceSpec;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Picks the data rows out of the lines below a header. It drops repeats of the header and the footer, and refuses a
 * total.
 *
 * @param <T> a line as its format has it
 */
public final class TableBody<T> {
    /** How many of the last rows are looked at, since remarks may follow a total. */
    public static final int TAIL = 6;

    /** Lines that are not blank, and null after the last. */
    public interface Lines<T> extends AutoCloseable {
        @Nullable
        T next();

        default void skipAll() {
            T line = next();
            while (line != null) {
                line = next();
            }
        }

        @Override
        default void close() {}
    }

    private final String file;
    private final SourceSpec spec;
    private final LayoutOptions layout;
    private final List<String> names;
    private final List<List<String>> headerRows;
    private final List<List<String>> sample;
    private final Supplier<Lines<T>> reopen;
    private final Function<T, List<String>> cells;
    private final List<String> topWarnings;
    private final boolean detectsRepeats;
    private List<String> endWarnings = List.of();
    private long repeats;

    /** The last rows that passed the check for a total, which a later read of the table need not repeat. */
    private @Nullable List<List<String>> checkedTail;

    /** A total that the fast read found, so that the careful one fails without reading the table again. */
    private @Nullable LayoutException foundTotal;

    /** Fails if the header or a title is a row of data. {@code reopen} gives the lines again, to add them up. */
    public TableBody(
            String file, SourceSpec spec, TableTop top, Supplier<Lines<T>> reopen, Function<T, List<String>> cells) {
        this.file = file;
        this.spec = spec;
        this.reopen = reopen;
        this.cells = cells;
        layout = spec.options().layout();
        names = Lists.map(top.header().cells(), TableBody::plain);
        headerRows = Lists.map(top.headerRows(), line -> Lists.map(line.cells(), TableBody::plain));
        detectsRepeats = names.stream().filter(name -> !name.isEmpty()).count() > 1;
        sample = Lists.filter(top.body(), row -> !isHeader(row));
        topWarnings = new TableTop(top.titles(), top.headerRows(), sample, top.indent()).check(file, spec);
    }

    /** The names by which a repeated header is known, if it can be. */
    public List<String> headerNames() {
        return detectsRepeats ? names : List.of();
    }

    /** The rows among the lines. At their end it fails if the last is a total. */
    public Lines<T> rows(Lines<T> lines) {
        if (foundTotal != null) {
            lines.close();
            throw foundTotal;
        }
        return new Lines<>() {
            private final Deque<T> footer = new ArrayDeque<>();
            private final Lines<T> kept = allBut(footer, layout.footerRows(), lines);
            private final Deque<T> tail = new ArrayDeque<>();
            private long headers;

            @Override
            public @Nullable T next() {
                T line = kept.next();
                for (; line != null && isHeader(cells.apply(line)); line = kept.next()) {
                    headers++;
                }
                if (line == null) {
                    repeats = headers;
                    checkLastRows(texts(tail), texts(footer));
                    return null;
                }
                if (tail.size() == TAIL) {
                    tail.removeFirst();
                }
                tail.add(line);
                return line;
            }

            @Override
            public void close() {
                lines.close();
            }
        };
    }

    /** All but the last {@code count} lines, which end up in {@code last}. */
    private Lines<T> allBut(Deque<T> last, int count, Lines<T> lines) {
        if (count == 0) {
            return lines;
        }
        return () -> {
            for (T line = lines.next(); line != null; line = lines.next()) {
                last.add(line);
                if (last.size() > count) {
                    return last.removeFirst();
                }
            }
            return null;
        };
    }

    private List<List<String>> texts(Deque<T> lines) {
        return Lists.map(lines, this::text);
    }

    private List<String> text(T line) {
        List<String> text = new ArrayList<>(cells.apply(line));
        text.replaceAll(Padding::strip);
        text.replaceAll(cell -> spec.options().nulls().contains(cell) ? "" : cell);
        return text;
    }

    private boolean isHeader(List<String> row) {
        for (int i = 0; detectsRepeats && i < headerRows.size(); i++) {
            if (repeats(row, headerRows.get(i))) {
                return true;
            }
        }
        return false;
    }

    private static boolean repeats(List<String> row, List<String> names) {
        for (int i = 0; i < Math.max(row.size(), names.size()); i++) {
            if (!(i < row.size() ? plain(row.get(i)) : "").equals(i < names.size() ? names.get(i) : "")) {
                return false;
            }
        }
        return true;
    }

    /** Concatenated files keep their byte order marks, and a quote after such a mark was not parsed as one. */
    private static String plain(String cell) {
        String name = cell.startsWith("\uFEFF") ? cell.substring(1).replaceAll("^\"|\"$", "") : cell;
        return Padding.normalize(name);
    }

    private void checkLastRows(List<List<String>> tail, List<List<String>> footer) {
        if (tail.equals(checkedTail)) {
            return;
        }
        List<String> warnings = new ArrayList<>();
        if (!tail.isEmpty() && !footer.isEmpty() && looksLikeRow(footer.get(0), tail.get(tail.size() - 1))) {
            warnings.add(file + ": `skip_footer: " + layout.footerRows() + "` leaves out a line that looks like a"
                    + " row of data. It counts the last rows of every file, and no blank line.");
        }
        if (layout.lines().padsShortRows()
                && layout.skipFooter().isEmpty()
                && !tail.isEmpty()
                && isLoneText(tail.get(tail.size() - 1))) {
            warnings.add(
                    file
                            + ": the last line is one cell of text, and `short_rows: pad` stages it as a row. If it is a footer, give its source `skip_footer: 1`; `skip_footer: 0` says that it is not.");
        }
        for (int below = 0; below < tail.size() && layout.skipFooter().orElse(1) > 0; below++) {
            TotalRow row = new TotalRow(tail.get(tail.size() - 1 - below), names, sample);
            if (row.mayBeTotal()) {
                addUp(row, below, warnings);
            }
            if (!row.isRemark()) {
                break;
            }
        }
        endWarnings = warnings;
        checkedTail = tail;
    }

    private static boolean isLoneText(List<String> row) {
        return row.size() > 2
                && CellShape.at(row, 0) == CellShape.WORD
                && CellShape.filled(row).count() == 1;
    }

    private boolean looksLikeRow(List<String> line, List<String> row) {
        return line.size() == row.size()
                && CellShape.filled(row).anyMatch(i -> CellShape.at(row, i).isValue())
                && IntStream.range(0, row.size()).allMatch(i -> CellShape.at(line, i) == CellShape.at(row, i))
                && !new TotalRow(line, names, sample).mayBeTotal();
    }

    private void addUp(TotalRow row, int below, List<String> warnings) {
        int footer = layout.footerRows() + below + 1;
        TotalRow.Verdict verdict;
        try (Lines<T> lines = reopen.get()) {
            Lines<T> above = allBut(new ArrayDeque<>(), footer, lines);
            verdict = row.judge(() -> {
                T line = above.next();
                while (line != null && isHeader(cells.apply(line))) {
                    line = above.next();
                }
                return line == null ? null : text(line);
            });
        }
        String which =
                file + ": the last row" + (footer == 1 ? "" : " above " + Counts.of(footer - 1, "line") + " of footer");
        String skip = "its source `skip_footer: " + footer + "`";
        if (verdict == TotalRow.Verdict.PERHAPS) {
            warnings.add(which + " may be a total, and is staged as a row. If it is a total, give " + skip
                    + (layout.skipFooter().isEmpty() ? "; `skip_footer: 0` says that it is not." : "."));
        } else if (verdict == TotalRow.Verdict.TOTAL) {
            foundTotal = new LayoutException(
                    Fault.DATA,
                    which + " is a total of the rows above it, and would count them twice.",
                    "Remove it, or give " + skip + " if each of the source's files ends so."
                            + (layout.skipFooter().isEmpty() ? " If it is a row, `skip_footer: 0` keeps it." : "")
                            + (row.subtotals() == 0
                                    ? ""
                                    : " The file also has " + Counts.of(row.subtotals(), "subtotal")
                                            + " further up, which a rule must leave out."),
                    spec.options().with(layout.withFooter(footer)),
                    names.size());
            throw foundTotal;
        }
    }

    /** Names {@code header_rows} if a bad row is the first, and has only words. */
    public Optional<String> remedy(@Nullable String[] cells) {
        boolean isFirst = !sample.isEmpty()
                && Stream.of(cells)
                        .allMatch(cell -> cell == null
                                || Padding.isBlank(cell)
                                || sample.get(0).contains(Padding.strip(cell)));
        return Optional.of("`header_rows: 2` reads the first row as a part of the header.")
                .filter(any -> isFirst
                        && names.size() > 1
                        && layout.hasHeader()
                        && layout.headerRows().isEmpty()
                        && sample.get(0).stream()
                                .noneMatch(cell -> CellShape.of(cell).isValue()));
    }

    /** Complete once the rows have been read. */
    public List<String> warnings() {
        List<String> warnings = new ArrayList<>(topWarnings);
        if (repeats > 0) {
            warnings.add(file + ": left out " + Counts.of(repeats, "row") + " that "
                    + (repeats == 1 ? "repeats" : "repeat") + " the header.");
        }
        warnings.addAll(endWarnings);
        return warnings;
    }
}
