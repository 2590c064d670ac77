package dev.loadstar.sources.duckdb;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.sources.table.FastRows;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.NativeQuery;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A fast read: one SELECT that types all rows inside DuckDB. It fails on any cell that the careful read might read
 * differently.
 *
 * @param file what messages call the rows
 * @param select gives a value for each mapping, in the order of the rows
 * @param numbered the same in any order, with each row's number last; empty if DuckDB cannot tell that
 */
public record QueryRows(
        String file,
        List<Mapping> mappings,
        String select,
        Optional<String> numbered,
        Map<String, Convention.Use> conventions)
        implements FastRows {
    /** A select list that calls its values v0, v1 and so on, as both queries must. */
    public static String named(List<String> values) {
        return String.join(",\n", Lists.generate(values.size(), i -> values.get(i) + " as v" + i));
    }

    @Override
    public Optional<NativeQuery> nativeQuery() {
        return numbered.map(query -> new NativeQuery(SharedDuckDb.NAME, query));
    }

    @Override
    public Batches batches() {
        List<String> encoded = Lists.generate(
                mappings.size(),
                i -> ChunkBatches.encode("v" + i, mappings.get(i).column().type()));
        return new ChunkBatches(
                new ChunkCursor(file, "select " + String.join(", ", encoded) + " from (" + select + ")"),
                mappings.size());
    }
}
