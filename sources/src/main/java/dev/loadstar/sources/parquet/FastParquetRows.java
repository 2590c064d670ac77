package dev.loadstar.sources.parquet;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.sources.duckdb.ChunkCursor;
import dev.loadstar.sources.duckdb.SharedDuckDb;
import dev.loadstar.sources.table.FastRows;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Convention;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.NativeQuery;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The fast read of Parquet: one SELECT that types the whole file inside DuckDB. It fails on any cell that the careful read
 * might read differently.
 *
 * @param values the SQL of each mapping
 * @param rowNumber empty if a column of the file hides DuckDB's row number
 */
record FastParquetRows(
        String file,
        String from,
        List<Mapping> mappings,
        List<String> values,
        Optional<String> rowNumber,
        Map<String, Convention.Use> conventions)
        implements FastRows {
    @Override
    public Optional<NativeQuery> nativeQuery() {
        return rowNumber.map(number -> new NativeQuery(
                SharedDuckDb.NAME,
                select(Stream.concat(values.stream(), Stream.of(number)).toList())));
    }

    @Override
    public Batches batches() {
        List<String> selected = Lists.generate(
                values.size(),
                i -> ChunkBatches.encode(values.get(i), mappings.get(i).column().type()));
        return new ChunkBatches(new ChunkCursor(file, select(selected)), values.size());
    }

    private String select(List<String> selected) {
        return IntStream.range(0, selected.size())
                .mapToObj(i -> selected.get(i) + " as v" + i)
                .collect(Collectors.joining(",\n", "select ", "\nfrom " + from));
    }
}
