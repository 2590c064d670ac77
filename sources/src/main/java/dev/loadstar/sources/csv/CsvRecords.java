package dev.loadstar.sources.csv;

import de.siegmar.fastcsv.reader.CsvParseException;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.layout.HeaderRows;
import dev.loadstar.sources.layout.LayoutException;
import dev.loadstar.sources.layout.StrayQuotes;
import dev.loadstar.sources.layout.TableBody;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.SourceSpec;
import java.io.UncheckedIOException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of a CSV file in order, whatever their number of cells, with errors that name the row and the line. */
final class CsvRecords implements TableBody.Lines<String[]> {
    private final DataFile file;
    private final SourceSpec spec;
    private final CsvLayout layout;
    private final IntPredicate wanted;
    private final LayoutOptions layoutOptions;
    private final Optional<StrayQuotes> strayQuotes;
    private final CsvText text;
    private final Splitter splitter;
    private long row;

    CsvRecords(DataFile file, SourceSpec spec, CsvLayout layout, IntPredicate wanted) {
        this.file = file;
        this.spec = spec;
        this.layout = layout;
        this.wanted = wanted;
        layoutOptions = spec.options().layout();
        strayQuotes = layout.strayQuotes(layoutOptions);
        text = CsvText.open(file, spec.options());
        splitter = Splitter.of(text.reader(), layout.delimiter(), layoutOptions);
    }

    /** Skips to the header and reads it, as names without the spaces around them. */
    List<String> header() {
        for (int i = 0; i < layout.skipped(); i++) {
            text.line(CsvSplitter.LONGEST_ROW);
        }
        if (!layoutOptions.hasHeader()) {
            return spec.declared();
        }
        List<List<String>> rows = new ArrayList<>();
        while (rows.size() < layoutOptions.headerHeight()) {
            rows.add(headerRow(rows.isEmpty()));
        }
        return HeaderRows.names(rows);
    }

    private List<String> headerRow(boolean isFirst) {
        String[] names = split();
        if (names == null && !isFirst) {
            throw Fault.DATA.failure(
                    file.name() + " ends within the " + layoutOptions.headerHeight() + " lines of `header_rows`.");
        }
        if (names == null) {
            throw Fault.DATA.failure(file.name() + " is empty"
                    + (spec.options().skip().orElse(0) > 0 ? " below the lines of `skip`" : "")
                    + ". A CSV file needs a header, even when it has no rows.");
        }
        if (String.join("", names).indexOf('\0') >= 0) {
            throw undecodable(String.join(",", names));
        }
        int widths = layoutOptions.lines().widths().size();
        if (widths > 0 && names.length > widths) {
            throw Fault.DATA.failure(file.name() + ": the header is longer than the `widths` of source '" + spec.name()
                    + "' add up to. List every column, or `skip` this line if it is a title.");
        }
        return Stream.of(names)
                .map(name -> Normalizer.normalize(Padding.strip(name).strip(), Normalizer.Form.NFC))
                .toList();
    }

    /** The line that the last record began on, from 1. */
    long line() {
        return layout.skipped() + splitter.line();
    }

    @Override
    public String @Nullable [] next() {
        row++;
        String[] cells = split();
        if (cells == null
                || cells.length >= layout.rowWidth()
                || !layoutOptions.lines().padsShortRows()
                || mayBeComment(cells)) {
            return cells;
        }
        String[] padded = Arrays.copyOf(cells, layout.rowWidth());
        Arrays.fill(padded, cells.length, padded.length, "");
        return padded;
    }

    /** Such a line is not padded, so that it stays a bad row. */
    private boolean mayBeComment(String[] cells) {
        return layoutOptions.lines().comment().isEmpty() && LineSigns.isRemark(cells[0]);
    }

    private String @Nullable [] split() {
        String[] cells;
        try {
            cells = splitter.next();
        } catch (UncheckedIOException e) {
            throw file.unreadable(Objects.requireNonNull(e.getCause()));
        } catch (CsvParseException e) {
            // The parser's own message may quote the file, so it is not passed on.
            throw misquoted(
                    place() + ": a quote is not closed, text follows a closing quote, or the row has more than "
                            + Counts.of(CsvSplitter.LONGEST_ROW, "character") + " or "
                            + Counts.of(CsvSplitter.MOST_CELLS, "cell") + ".",
                    "There is no telling where the row ends."
                            + (layoutOptions.lines().escape().isEmpty()
                                    ? " If a backslash escapes quotes, give source '" + spec.name()
                                            + "' `escape: '\\'`."
                                    : "")
                            + (layoutOptions.quote().isEmpty()
                                    ? " If quotes are plain characters in this file, give source '" + spec.name()
                                            + "' `quote: none`."
                                    : "")
                            + " Otherwise the whole cell must be quoted, and each quote inside it doubled."
                            + (row == 0 ? " If this line is not the header, give `skip` or `delimiter`." : ""));
        }
        if (cells != null && strayQuotes.isPresent() && strayQuotes.get().swallowRows(Arrays.asList(cells))) {
            throw misquoted(
                    place()
                            + ": a quoted cell holds whole rows, so its quotes seem to be stray ones, such as inch marks.",
                    "If quotes are plain characters in all of its files, give source '" + spec.name()
                            + "' `quote: none`. If the cell is meant so, give `quote: '\"'`.");
        }
        for (int i = 0; cells != null && i < cells.length; i++) {
            if (cells[i].indexOf(CsvText.UNDECODED) >= 0
                    && cells[i].codePoints().anyMatch(point -> point == CsvText.UNDECODED)) {
                cells[i] = cells[i].replace(CsvText.UNDECODED, '\uFFFD');
                if (row == 0 || wanted.test(i)) {
                    throw undecodable(cells[i]);
                }
            }
        }
        return cells;
    }

    private LayoutException misquoted(String finding, String advice) {
        return new LayoutException(
                Fault.DATA,
                finding,
                advice,
                spec.options().with(layoutOptions.withQuote(LayoutOptions.NO_QUOTE)),
                layout.rowWidth());
    }

    private LoadstarException undecodable(String cell) {
        return Fault.DATA.failure(
                place() + ": " + (spec.hidesColumns() ? "a cell" : Values.show(cell)) + " is not " + text.charset()
                        + " text. Give source '" + spec.name() + "' the file's `encoding`, such as windows-1252 or"
                        + " utf-16le, or its `format` if it is not text.");
    }

    private String place() {
        return file.name() + (row == 0 ? ", header" : ", row " + row + " (line " + line() + ")");
    }

    @Override
    public void close() {
        text.close();
    }
}
