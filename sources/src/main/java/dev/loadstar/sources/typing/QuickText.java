package dev.loadstar.sources.typing;

import dev.loadstar.sources.format.Delimited;
import dev.loadstar.sources.format.RawTable;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.ReadOptions;
import dev.loadstar.spi.source.SourceSpec;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The fast pace for delimited text: types it straight from its bytes, on as many threads as the loader has. It lets
 * through only the rows that it is sure the careful pace would read the same way, and fails on any other.
 *
 * @param columns by field
 * @param width the staged columns, of which those that the file lacks are NULL
 */
public record QuickText(Delimited text, Map<Integer, QuickColumn> columns, int width, char decimalMark, ZoneId zone)
        implements QuickRows {
    /** Until the JVM has compiled the reader, a second thread only slows the first. */
    private static final long BYTES_WORTH_A_THREAD = 8 << 20;

    /** The table's rows, unless it is not such text. */
    public static Optional<QuickRows> rows(SourceSpec spec, RawTable table, List<Mapping> mappings, ZoneId zone) {
        Optional<Delimited> text = table.delimited();
        ReadOptions options = spec.options();
        char mark = options.decimalMark().orElse('.');
        if (text.isEmpty() || mark == text.get().delimiter()) {
            return Optional.empty();
        }
        boolean doubtsPoints = options.decimalMark().isEmpty() && Survey.suitsDecimalCommas(table);
        Set<Integer> provenPoints = doubtsPoints ? Survey.provenPoints(table, options) : Set.of();
        Map<Integer, QuickColumn> columns = new HashMap<>();
        for (int i = 0; i < mappings.size(); i++) {
            Mapping mapping = mappings.get(i);
            if (mapping.field().isPresent()) {
                int field = mapping.field().get();
                boolean doubted = (doubtsPoints && !provenPoints.contains(field))
                        || (options.decimalMark().isEmpty()
                                && Survey.doubtsWholeNumbers(
                                        table, mapping.column().type()));
                QuickColumn column = QuickColumn.of(i, mapping, options, zone, doubted);
                if (mapping.isOffset()) {
                    columns.merge(field, column, QuickColumn::with);
                } else if (columns.put(field, column) != null) {
                    return Optional.empty();
                }
            }
        }
        if (HeaderWatch.of(text.get(), columns).isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new QuickText(text.get(), columns, mappings.size(), mark, zone));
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
        Blocks blocks = new Blocks(text);
        return Stream.<Batches>generate(() -> new BlockReader(this, blocks))
                .limit(Math.min(most, 1 + text.file().path().toFile().length() / BYTES_WORTH_A_THREAD))
                .toList();
    }
}
