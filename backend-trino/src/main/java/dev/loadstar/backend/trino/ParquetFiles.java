package dev.loadstar.backend.trino;

import dev.loadstar.duckdb.InMemoryDuckDb;
import dev.loadstar.duckdb.RowsQuery;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.support.Statements;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes rows as Parquet files that an Iceberg table can take over, through an embedded DuckDB. */
final class ParquetFiles {
    /** Each thread holds a row group in memory. */
    private static final int MOST_THREADS = 4;

    /** A file is a split of its own, so small files spread a table over the nodes. */
    private static final String OPTIONS = "format parquet, compression zstd, per_thread_output true, "
            + "file_size_bytes '32MB', row_group_size_bytes '32MB', write_bloom_filter false";

    private static final Pattern NOT_THE_DATA =
            Pattern.compile("\\b(?:IO|Out of Memory|Permission|INTERNAL|FATAL) Error: ");

    private ParquetFiles() {}

    /** Returns the number of rows. */
    static long write(Loader.Load load, List<TableField> fields, Path folder) {
        String names = Sql.names(load.names()).toString();
        String typed = fields.stream()
                .map(field ->
                        "cast(" + Sql.quote(field.name()) + " as " + field.type() + ") as " + Sql.quote(field.name()))
                .collect(Collectors.joining(", "));
        String ids = fields.stream()
                .map(field -> Sql.quote(field.name()) + ": " + field.id())
                .collect(Collectors.joining(", "));
        try (Connection connection =
                InMemoryDuckDb.open(Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors()))) {
            Statements.execute(connection, "set TimeZone = 'UTC'; set preserve_insertion_order = false");
            return new RowsQuery(load)
                    .write(
                            connection,
                            select -> "copy (select " + typed + " from (" + select + ") as incoming (" + names
                                    + ")) to " + Sql.quoteText(folder.toString()) + " (" + OPTIONS + ", field_ids {"
                                    + ids + "})");
        } catch (SQLException e) {
            // The backend would take it for one of Trino's.
            Cancellation.checkAfter(e);
            String reason = String.valueOf(e.getMessage());
            throw new LoadstarException(
                    NOT_THE_DATA.matcher(reason).find() ? Fault.ENVIRONMENT : Fault.DATA,
                    "Cannot write the rows to " + folder + ": "
                            + reason.lines().findFirst().orElse(""),
                    e);
        }
    }
}
