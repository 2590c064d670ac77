package dev.loadstar.sources.csv;

import dev.loadstar.sources.table.FastRows;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.typing.NotationScan;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.ReadOptions;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The fast read of CSV: it types cells straight from the bytes, on as many threads as the loader has. It throws {@link
 * FastPathDeclined} at any row that the careful read, which is on FastCSV, might read differently.
 *
 * <p>Why a second reader: for six passes over 500,000 taxi trips of 19 columns on one thread, it takes 1.8 s of CPU.
 * FastCSV with bare JDK parsing and no checks takes 3.1 s, and cannot share a file among threads; DuckDB's read_csv
 * takes 3.3 s, of which 0.9 s is its start (medians of three alternating runs, process CPU time).
 *
 * @param columns by field
 * @param width the staged columns, of which those that the file lacks are NULL
 */
record FastCsvRows(Delimited text, Map<Integer, FastColumn> columns, int width, char decimalMark, ZoneId zone)
        implements FastRows {
    /** Until the JVM has compiled the reader, a second thread only slows the first. */
    private static final long BYTES_WORTH_A_THREAD = 8 << 20;

    /** Empty if these options or columns need the careful read. */
    static Optional<FastRows> of(
            Delimited text, RawTable table, ReadOptions options, List<Mapping> mappings, ZoneId zone) {
        char mark = options.decimalMark().orElse('.');
        if (mark == text.delimiter()) {
            return Optional.empty();
        }
        boolean mayHaveCommas = options.decimalMark().isEmpty() && NotationScan.mayHaveDecimalCommas(table);
        Set<Integer> provenPoints = mayHaveCommas ? NotationScan.provenPoints(table, options) : Set.of();
        Map<Integer, FastColumn> columns = new HashMap<>();
        for (int i = 0; i < mappings.size(); i++) {
            Mapping mapping = mappings.get(i);
            if (mapping.field().isPresent()) {
                int field = mapping.field().get();
                boolean ambiguous = (mayHaveCommas && !provenPoints.contains(field))
                        || (options.decimalMark().isEmpty()
                                && NotationScan.isAmbiguousAsInteger(
                                        table, mapping.column().type()));
                FastColumn column = FastColumn.of(i, mapping, options, zone, ambiguous);
                if (mapping.isOffset()) {
                    columns.merge(field, column, FastColumn::with);
                } else if (columns.put(field, column) != null) {
                    return Optional.empty();
                }
            }
        }
        if (RepeatedHeader.of(text, columns).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new FastCsvRows(text, columns, mappings.size(), mark, zone));
    }

    @Override
    public Map<String, Convention.Use> conventions() {
        Map<String, Convention.Use> uses = new HashMap<>();
        columns.values().forEach(column -> column.points().use().ifPresent(use -> uses.put(column.name(), use)));
        return uses;
    }

    @Override
    public Batches batches() {
        return partitions(1).get(0);
    }

    @Override
    public List<Batches> partitions(int most) {
        long bytes = text.file().size();
        BlockSplitter blocks = new BlockSplitter(text, bytes);
        return Stream.<Batches>generate(() -> new BlockReader(this, blocks))
                .limit(Math.min(most, 1 + bytes / BYTES_WORTH_A_THREAD))
                .toList();
    }
}
