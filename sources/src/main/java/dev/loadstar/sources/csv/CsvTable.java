package dev.loadstar.sources.csv;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.sources.file.DataFile;
import dev.loadstar.sources.layout.TableBody;
import dev.loadstar.sources.table.FastRows;
import dev.loadstar.sources.table.Padding;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.LayoutOptions;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.spi.source.layout.LineOptions;
import dev.loadstar.type.Type;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A delimited text file. */
public final class CsvTable implements RawTable {
    private final DataFile file;
    private final SourceSpec spec;
    private final CsvLayout layout;
    private final List<Field> fields;
    private final boolean plainHeader;

    private final TableBody<String[]> body;

    /** Where each field is among a row's cells. */
    private final int[] positions;

    /** The other cells of a row, which have neither a name nor, in any row, a value. */
    private final int[] ignored;

    public CsvTable(DataFile file, SourceSpec spec) {
        this.file = file;
        this.spec = spec;
        try (CsvText text = CsvText.open(file, spec.options())) {
            layout = CsvLayout.of(file, spec, text);
        }

        try (CsvRecords records = new CsvRecords(file, spec, layout, position -> false)) {
            List<String> names = records.header();
            body = new TableBody<>(file.name(), spec, layout.top(), () -> lines(position -> false), Arrays::asList);
            plainHeader = layout.simpleTitles()
                    && (!spec.options().layout().hasHeader() || records.line() == layout.skipped() + 1L)
                    && names.size() == layout.rowWidth()
                    && names.stream().noneMatch(name -> name.matches("(?s).*[\"\r\n].*"));
            BitSet used = used(names, records);
            positions = used.stream().toArray();
            ignored = IntStream.range(0, layout.rowWidth())
                    .filter(i -> !used.get(i))
                    .toArray();
            fields = used.stream()
                    .mapToObj(i -> Field.of(names.get(i), Type.TEXT))
                    .toList();
        }
    }

    /** The columns with a name or a value. Only a file with a nameless column is read any further. */
    private BitSet used(List<String> names, CsvRecords records) {
        BitSet used = new BitSet();
        IntStream.range(0, names.size()).filter(i -> !names.get(i).isEmpty()).forEach(used::set);
        int width = Math.min(names.size(), layout.rowWidth());
        String[] cells;
        while (used.nextClearBit(0) < width && (cells = records.next()) != null) {
            for (int i = used.nextClearBit(0);
                    i < width && cells.length == layout.rowWidth();
                    i = used.nextClearBit(i + 1)) {
                used.set(i, !Padding.isBlank(cells[i]));
            }
        }
        if (used.isEmpty()) {
            used.set(0);
        }
        return used;
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public boolean isPlainText() {
        return true;
    }

    @Override
    public Optional<String> delimiter() {
        return Optional.of(layout.delimiter());
    }

    @Override
    public Optional<FastRows> fastRows(List<Mapping> columns, ZoneId zone) {
        LayoutOptions layoutOptions = spec.options().layout();
        char quote = layoutOptions.quoteMark();
        LineOptions lines = layoutOptions.lines();
        if (!plainHeader
                || layoutOptions.headerHeight() > 1
                || lines.escapeMark().isPresent()
                || lines.commentMark().isPresent()
                || !lines.widths().isEmpty()
                || (quote != LayoutOptions.NO_QUOTE && "\"'`~^".indexOf(quote) < 0)
                || !layout.charset().equals(StandardCharsets.UTF_8)
                || !layout.delimiter().matches("[,;|\t]")) {
            return Optional.empty();
        }
        List<Integer> cells = new ArrayList<>(Collections.nCopies(layout.rowWidth(), Delimited.NO_FIELD));
        for (int field = 0; field < positions.length; field++) {
            cells.set(positions[field], field);
        }
        Delimited text = new Delimited(
                file,
                (byte) layout.delimiter().charAt(0),
                layout.skipped() + (layoutOptions.hasHeader() ? 1 : 0),
                cells,
                quote,
                body.headerNames(),
                layout.strayQuotes(layoutOptions),
                new CsvFooter(body, () -> lines(position -> false), layout, layoutOptions));
        return FastCsvRows.of(text, this, spec.options(), columns, zone);
    }

    @Override
    public List<String> warnings() {
        return Lists.concat(layout.warnings(), body.warnings());
    }

    @Override
    public Optional<String> remedy(@Nullable String[] cells) {
        LineOptions lines = spec.options().layout().lines();
        String first = Objects.toString(cells[0], "");
        if (lines.comment().isEmpty()
                && first.startsWith("#")
                && (LineSigns.isRemark(first) || layout.mayHaveComments())) {
            return Optional.of("`comment: '#'` leaves out the lines that begin with #.");
        }
        if (cells.length == fields.size()) {
            return body.remedy(cells);
        }
        if (!lines.widths().isEmpty()) {
            return Optional.of("`widths` must cover the whole of each line.");
        }
        if (lines.escape().isEmpty() && Stream.of(cells).anyMatch(cell -> cell != null && cell.endsWith("\\"))) {
            return Optional.of("`escape: '\\'` reads a delimiter, a quote or a line break after a backslash as text.");
        }
        return Optional.of("`short_rows: pad` reads the cells that a row lacks at its end as empty.")
                .filter(any -> cells.length < fields.size() && (cells.length > 1 || fields.size() == 2));
    }

    /** The records below the header. */
    private CsvRecords lines(IntPredicate wanted) {
        CsvRecords records = new CsvRecords(file, spec, layout, wanted);
        try {
            records.header();
        } catch (RuntimeException e) {
            records.close();
            throw e;
        }
        return records;
    }

    @Override
    public Records records(Set<Integer> wanted) {
        Set<Integer> cells = wanted.stream().map(field -> positions[field]).collect(Collectors.toSet());
        TableBody.Lines<String[]> records = body.rows(lines(cells::contains));
        return new Records() {
            @Override
            public String @Nullable [] next() {
                String[] row = records.next();
                return row == null || ignored.length == 0 ? row : withoutIgnored(row);
            }

            @Override
            public void close() {
                records.close();
            }
        };
    }

    /** Drops the nameless, empty columns. A malformed row keeps a wrong width, so that it is reported. */
    private String[] withoutIgnored(String[] row) {
        if (row.length > layout.rowWidth()) {
            return row;
        }
        String[] kept = IntStream.of(positions)
                .filter(i -> i < row.length)
                .mapToObj(i -> row[i])
                .toArray(String[]::new);
        if (kept.length < positions.length) {
            return kept;
        }
        if (IntStream.of(ignored).anyMatch(i -> i < row.length && !Padding.isBlank(row[i]))) {
            return row;
        }
        // A row may lack the trailing delimiter. One that has it and is still short has lost a cell.
        boolean lostCell = row.length < layout.rowWidth()
                && row.length == positions[positions.length - 1] + 1
                && row[row.length - 1].isEmpty();
        return lostCell ? Arrays.copyOf(kept, kept.length - 1) : kept;
    }
}
