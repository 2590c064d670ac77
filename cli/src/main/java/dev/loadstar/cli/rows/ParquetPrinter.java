package dev.loadstar.cli.rows;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.metric.Heading;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/**
 * Parquet, through an embedded DuckDB. The rows wait there as text, which spills to disk, since the types of a query in
 * SQL are known only after its last row.
 */
final class ParquetPrinter implements RowPrinter, AutoCloseable {
    private final Path file;
    private final List<Heading> headings;
    private final DuckDBConnection connection;
    private final List<ColumnTypeGuess> seen = new ArrayList<>();
    private List<String> names = List.of();
    private @Nullable DuckDBAppender appender;

    ParquetPrinter(Path file, List<Heading> headings) {
        this.file = file;
        this.headings = headings;
        Path spill = Path.of(System.getProperty("java.io.tmpdir"), "loadstar-spill-" + UUID.randomUUID());
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("temp_directory", spill.toString());
        settings.setProperty("memory_limit", "1GB");
        // More threads would each hold a row group, to keep the order.
        settings.setProperty("threads", "1");
        try {
            connection = new DuckDBDriver().connect("jdbc:duckdb:", settings).unwrap(DuckDBConnection.class);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public void columns(List<String> names) {
        this.names = names;
        names.forEach(name -> seen.add(new ColumnTypeGuess()));
        try (Statement statement = Cancellation.statement(connection)) {
            statement.execute("create table answer (" + each(column -> "c" + column + " varchar") + ")");
            appender = connection.createAppender("answer");
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public void row(List<@Nullable Object> values) {
        try {
            DuckDBAppender row = Objects.requireNonNull(appender).beginRow();
            for (int column = 0; column < values.size(); column++) {
                Object value = values.get(column);
                if (value == null) {
                    row.appendNull();
                } else {
                    row.append(Values.format(value));
                    if (headings.isEmpty()) {
                        seen.get(column).add(value);
                    }
                }
            }
            row.endRow();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public void finish() {
        try (Statement statement = Cancellation.statement(connection)) {
            Objects.requireNonNull(appender).flush();
            statement.execute("copy (select " + each(this::typed) + " from answer) to '"
                    + file.toString().replace("'", "''") + "' (format parquet, use_tmp_file false)");
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    @Override
    public void close() {
        try (connection) {
            if (appender != null) {
                appender.close();
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private String typed(int column) {
        Type type = headings.isEmpty()
                ? seen.get(column).type()
                : headings.get(column).type();
        String name = names.get(column).isEmpty() ? "column_" + (column + 1) : names.get(column);
        return "cast(c" + column + " as " + (type.equals(Type.INTEGER) ? "bigint" : type.toString()) + ") as \""
                + name.replace("\"", "\"\"") + '"';
    }

    private String each(IntFunction<String> column) {
        return IntStream.range(0, names.size()).mapToObj(column).collect(Collectors.joining(", "));
    }

    private static UncheckedIOException failure(SQLException cause) {
        return new UncheckedIOException(new IOException(cause.getMessage(), cause));
    }
}
