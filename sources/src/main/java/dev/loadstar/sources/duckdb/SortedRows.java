package dev.loadstar.sources.duckdb;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.sources.table.RawTable;
import dev.loadstar.sources.table.Records;
import dev.loadstar.spi.source.Field;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.SourceSpec;
import dev.loadstar.type.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/**
 * Fetched rows, kept as text in the embedded DuckDB, which spills to disk. They come back sorted by value, so that row
 * numbers do not depend on the server's plan or collation.
 */
public final class SortedRows implements RawTable, AutoCloseable {
    private final SourceSpec spec;
    private final List<Mapping> mappings;
    private final List<Field> fields;
    private final String table = "fetched_" + UUID.randomUUID().toString().replace("-", "");
    private final Connection connection;
    private final DuckDBAppender appender;

    /** Keeps one column for each mapping, as the field at the same place. */
    public SortedRows(SourceSpec spec, List<Mapping> mappings, List<Field> fields) {
        if (mappings.isEmpty()) {
            throw Fault.MODEL.failure("Source '" + spec.name() + "' has no column that can be staged.");
        }
        this.spec = spec;
        this.mappings = mappings;
        this.fields = fields;
        connection = SharedDuckDb.connect();
        try {
            execute("create table " + table + " (" + each(i -> "c" + i + " varchar") + ")");
            appender = connection.unwrap(DuckDBConnection.class).createAppender(table);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    public List<Mapping> mappings() {
        return mappings;
    }

    public void add(@Nullable String[] cells) {
        try {
            appender.beginRow();
            for (String cell : cells) {
                appender.append(cell);
            }
            appender.endRow();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public List<Field> fields() {
        return fields;
    }

    @Override
    public Records records(Set<Integer> wanted) {
        try {
            appender.flush();
        } catch (SQLException e) {
            throw failure(e);
        }
        // Ties, such as two values that fail their cast, are broken by the text.
        String order = each(i -> value(i) + " nulls last") + ", " + each(i -> "c" + i + " nulls last");
        return new QueryRecords(
                new ChunkCursor("source '" + spec.name() + "'", "select * from " + table + " order by " + order),
                SortedRows::shortOfRoom);
    }

    private String value(int column) {
        Mapping mapping = mappings.get(column);
        Type type = mapping.cellType();
        List<String> nulls = spec.options().nulls();
        String cell = "c" + column;
        if (!nulls.isEmpty()) {

            cell = "case when " + cell + " not in (" + SharedDuckDb.literals(nulls) + ") then " + cell + " end";
        }
        return type.equals(Type.TEXT) || mapping.format().isPresent()
                ? cell
                : "try_cast(" + cell + " as " + SharedDuckDb.typeName(type) + ")";
    }

    private String each(IntFunction<String> column) {
        return IntStream.range(0, mappings.size()).mapToObj(column).collect(Collectors.joining(", "));
    }

    @Override
    public void close() {
        try (connection) {
            appender.close();
            execute("drop table " + table);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private LoadstarException failure(SQLException cause) {
        return Fault.ENVIRONMENT.failure(
                "Cannot keep the rows of source '" + spec.name() + "' in the temporary folder (java.io.tmpdir): "
                        + cause.getMessage(),
                cause);
    }

    /** No value can make the sort fail, so it was short of memory or disk. */
    private static LoadstarException shortOfRoom(LoadstarException cause) {
        return Fault.ENVIRONMENT.failure(
                cause.getMessage().split("\n", 2)[0]
                        + "\nSorting its rows needs room in the temporary folder (java.io.tmpdir).",
                cause);
    }
}
