package dev.loadstar.sources.duckdb;

import dev.loadstar.duckdb.InMemoryDuckDb;
import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.type.Type;
import java.io.File;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import org.duckdb.DuckDBConnection;
import org.jspecify.annotations.Nullable;

/** One DuckDB in memory for the whole process, started when a file first needs it. */
public final class SharedDuckDb {
    /** The JDBC subprotocol. */
    public static final String NAME = "duckdb";

    private static @Nullable DuckDBConnection root;

    private SharedDuckDb() {}

    static synchronized Connection connect() {
        try {
            if (root == null) {
                // An ordered stream comes no sooner with more threads, and they take the cores that the warehouse
                // needs.
                root = InMemoryDuckDb.open(1).unwrap(DuckDBConnection.class);
            }
            return root.duplicate();
        } catch (SQLException | LinkageError e) {
            throw Fault.ENVIRONMENT.failure(
                    "Cannot start the embedded DuckDB that reads files: " + e + ". It needs a temporary folder"
                            + " (java.io.tmpdir) that it can write to and run code from.",
                    e);
        }
    }

    /** The rows of a small result, as text. */
    public static List<List<String>> query(String file, String select) {
        try (Connection connection = connect();
                Statement statement = Cancellation.statement(connection);
                ResultSet result = statement.executeQuery(select)) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(Objects.toString(result.getString(i), ""));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw failure(file, e);
        }
    }

    static LoadstarException failure(String file, SQLException cause) {
        Cancellation.checkAfter(cause);
        String reason = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
        if (reason.startsWith("Out of Memory")) {
            return Fault.ENVIRONMENT.failure("Cannot read " + file + ": " + reason, cause);
        }
        return Fault.DATA.failure(
                "Cannot read " + file + ": " + reason
                        + "\nIf the file is damaged, export it again; if it is of another kind, give its `format`.",
                cause);
    }

    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    public static String literals(Collection<String> texts) {
        return texts.stream().map(SharedDuckDb::literal).collect(Collectors.joining(", "));
    }

    public static String typeName(Type type) {
        return type.equals(Type.INTEGER) ? "bigint" : type.toString();
    }

    /** A literal that names just this file, though DuckDB takes every path as a glob. */
    public static String path(Path file) {
        String escaped = file.toString().replaceAll("[\\[*?]", "[$0]");
        if (File.separatorChar == '/' && escaped.contains("\\") && escaped.contains("[")) {
            // In a glob DuckDB takes a backslash for a slash, with no way to escape it, and may find another file.
            throw Fault.MODEL.failure(
                    "Cannot read " + file + ", whose path has both a backslash and one of [ * ?. Rename it.");
        }
        return literal(escaped);
    }
}
