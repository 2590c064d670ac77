package dev.loadstar.spi.support;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.sql.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The little JDBC that a backend needs for its own settings and catalog. */
public final class Statements {
    private Statements() {}

    /** Readies something that was just opened. */
    public interface Setup<T> {
        void apply(T opened) throws SQLException;
    }

    /** Returns a connection or a lock once it is set up, and closes it if that fails. */
    public static <T extends AutoCloseable> T setUp(T opened, Setup<T> setup) throws SQLException {
        try {
            setup.apply(opened);
            return opened;
        } catch (SQLException | RuntimeException e) {
            try {
                opened.close();
            } catch (Exception closing) {
                e.addSuppressed(closing);
            }
            throw e;
        }
    }

    public static void execute(Connection connection, String... statements) throws SQLException {
        for (String sql : statements) {
            try (Statement statement = Cancellation.statement(connection)) {
                statement.execute(sql);
            }
        }
    }

    /** Runs a statement, and returns the number of rows that it changed. */
    public static long update(Connection connection, Sql sql) throws SQLException {
        try (Statement statement = Cancellation.statement(connection)) {
            return statement.executeLargeUpdate(sql.toString());
        }
    }

    /** A small result. Only {@link #texts} expects a NULL in it. */
    public static List<List<String>> rows(Connection connection, String query, String... parameters)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(query)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setString(i + 1, parameters[i]);
            }
            return read(statement.executeQuery());
        }
    }

    /** The same for a query that may be slow, or hold a question mark that is no parameter. */
    public static List<List<String>> rows(Connection connection, Sql query) throws SQLException {
        try (Statement statement = Cancellation.statement(connection)) {
            return read(statement.executeQuery(query.toString()));
        }
    }

    private static List<List<String>> read(ResultSet rows) throws SQLException {
        try (rows) {
            List<List<String>> found = new ArrayList<>();
            while (rows.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    row.add(rows.getString(i));
                }
                found.add(row);
            }
            return found;
        }
    }

    /** The columns of a table or a view, whose name is given as SQL, each with the engine's name for its type. */
    public static Map<String, String> columns(Connection connection, String relation) throws SQLException {
        try (Statement statement = Cancellation.statement(connection);
                ResultSet none = statement.executeQuery("select * from " + relation + " limit 0")) {
            ResultSetMetaData columns = none.getMetaData();
            Map<String, String> types = new LinkedHashMap<>();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                types.put(columns.getColumnLabel(i), columns.getColumnTypeName(i));
            }
            // Closing a result before its end may cancel the query, and with it the transaction.
            none.next();
            return types;
        }
    }

    /** The first column of a small result, without its NULLs. */
    public static List<String> texts(Connection connection, String query, String... parameters) throws SQLException {
        return rows(connection, query, parameters).stream()
                .map(row -> row.get(0))
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** Whether a query gives a value that is not NULL. */
    public static boolean any(Connection connection, String query, String... parameters) throws SQLException {
        return !texts(connection, query, parameters).isEmpty();
    }

    public static String text(Connection connection, String query, String... parameters) throws SQLException {
        return texts(connection, query, parameters).get(0);
    }

    public static long number(Connection connection, String query, String... parameters) throws SQLException {
        return Long.parseLong(text(connection, query, parameters));
    }
}
