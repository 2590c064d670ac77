package dev.loadstar.sources.format;

import dev.loadstar.sources.engine.Engine;
import dev.loadstar.sources.location.DataFile;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A delimited text file with a header. */
public final class CsvTable implements RawTable {
    /**
     * Nothing is left to DuckDB's guesses. It forgives a surplus field that reads as NULL, which would let a shifted
     * row through, so NULL is given a spelling that no cell can have.
     */
    private static final String OPTIONS = "auto_detect = false, header = true, quote = '\"', escape = '\"',"
            + " strict_mode = true, nullstr = chr(10), allow_quoted_nulls = false, hive_partitioning = false";

    private final DataFile file;
    private final SourceSpec spec;
    private final CsvLayout layout;
    private final List<Field> fields;
    private final boolean plainHeader;

    /** Where each field is among a row's cells. */
    private final int[] positions;

    /** The other cells of a row, which have neither a name nor, in any row, a value. */
    private final int[] ignored;

    public CsvTable(DataFile file, SourceSpec spec) {
        this.file = file;
        this.spec = spec;
        layout = CsvLayout.of(file, spec);
        try (CsvRecords records = new CsvRecords(file, spec, layout, position -> false)) {
            List<String> names = records.header();
            plainHeader = layout.plainTop()
                    && records.line() == layout.skipped() + 1L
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
    public Optional<Relation> relation() {
        // DuckDB skips the header by looser rules than it reads rows by.
        if (!plainHeader
                || !layout.charset().equals(StandardCharsets.UTF_8)
                || !layout.delimiter().matches("[,;|\t]")) {
            return Optional.empty();
        }
        boolean gzipped = file.gzipped();
        if (gzipped) {
            requireWhole();
        }
        List<String> all =
                IntStream.range(0, layout.rowWidth()).mapToObj(i -> "c" + i).toList();
        String read = "read_csv(" + Engine.path(file.path()) + ", columns = "
                + all.stream().map(cell -> "'" + cell + "': 'varchar'").collect(Collectors.joining(", ", "{", "}"))
                + ", delim = " + Engine.literal(layout.delimiter()) + ", skip = " + layout.skipped()
                + ", compression = '" + (gzipped ? "gzip" : "none") + "', " + OPTIONS + ")";
        // With one column, DuckDB cannot tell a blank line from an empty cell.
        String blank = all.size() == 1 ? "error('blank')" : "false";
        String surplus = ignored.length == 0
                ? ""
                : IntStream.of(ignored)
                        .mapToObj(all::get)
                        .collect(Collectors.joining(", ", "when concat(", ") <> '' then error('surplus') "));
        String first = all.get(positions[0]);
        String from = "(from " + read + " where case " + surplus + "when ascii(" + first
                + ") between 33 and 126 then true when " + first + " = chr(26) then error('end mark')"
                + " when regexp_full_match(concat(" + String.join(", ", all) + "), '" + Padding.PATTERN + "*') then "
                + blank + " else true end)";
        List<Relation.Cell> cells = IntStream.of(positions)
                .mapToObj(i -> new Relation.Cell(all.get(i), false))
                .toList();
        return Optional.of(new Relation(from, cells, Optional.empty()));
    }

    /** DuckDB takes a gzip stream that is cut short for a shorter file. */
    private void requireWhole() {
        try (InputStream content = file.open()) {
            content.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw file.unreadable(e);
        }
    }

    @Override
    public Records records(Set<Integer> wanted) {
        Set<Integer> cells = wanted.stream().map(field -> positions[field]).collect(Collectors.toSet());
        CsvRecords records = new CsvRecords(file, spec, layout, cells::contains);
        try {
            records.header();
        } catch (RuntimeException e) {
            records.close();
            throw e;
        }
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

    /** A row that is malformed keeps another number of cells than there are fields. */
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
