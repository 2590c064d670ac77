package dev.loadstar.spi.support;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Reshaping;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the views and indexes that need a column or a table that goes, in an engine that keeps them as text. The engine
 * itself tells: each is prepared as a query, with common table expressions in the place of the tables and the views.
 */
public final class Readers {
    private static final Pattern VIEW = Pattern.compile("(?is)(\\([^)]*\\))?\\s*\\bAS\\b(.*?);?\\s*$");
    private static final Pattern INDEX = Pattern.compile("(?is)\\((.*?)\\)\\s*(WHERE\\b.*?)?;?\\s*$");

    private record Reader(String name, String query) {}

    private final List<Reader> readers = new ArrayList<>();
    private final Map<String, String> views = new LinkedHashMap<>();

    /** Adds a view by its CREATE statement, after those that it reads. */
    public void addView(String name, String definition) {
        Matcher parts = VIEW.matcher(definition);
        if (parts.find()) {
            String columns = parts.group(1) == null ? "" : parts.group(1);
            views.put(name, Sql.quote(name) + columns + " as (" + parts.group(2) + "\n)");
            readers.add(new Reader("view " + name, "select * from " + Sql.quote(name)));
        }
    }

    public void addIndex(String name, String table, String definition) {
        Matcher parts = INDEX.matcher(definition);
        if (parts.find()) {
            String condition = parts.group(2) == null ? "" : parts.group(2);
            readers.add(new Reader(
                    "index " + name,
                    "select 1 from " + Sql.quote(table) + " " + condition + "\norder by " + parts.group(1)));
        }
    }

    /** Those that work now, and would not afterwards. {@code schema} qualifies a real table. */
    public List<String> broken(Connection connection, String schema, List<Reshaping> tables) throws SQLException {
        List<String> after = new ArrayList<>();
        for (Reshaping table : tables) {
            String real = schema + "." + Sql.quote(table.table());
            String columns = table.dropped()
                    ? "loadstar_dropped"
                    : Sql.names(kept(connection, real, table)).toString();
            after.add(Sql.quote(table.table()) + " as (select " + columns + " from " + real + ")");
        }
        // A view that is itself reshaped has its stand-in already.
        views.forEach((name, standIn) -> {
            if (tables.stream().noneMatch(table -> table.table().equals(name))) {
                after.add(standIn);
            }
        });
        List<String> broken = new ArrayList<>();
        for (Reader reader : readers) {
            if (works(connection, List.copyOf(views.values()), reader) && !works(connection, after, reader)) {
                broken.add(reader.name());
            }
        }
        return broken;
    }

    private static List<String> kept(Connection connection, String real, Reshaping table) throws SQLException {
        List<String> names = new ArrayList<>();
        try (PreparedStatement statement = connection.prepareStatement("select * from " + real)) {
            ResultSetMetaData columns = statement.getMetaData();
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                names.add(columns.getColumnName(i));
            }
        }
        names.removeAll(table.lost());
        return names;
    }

    private static boolean works(Connection connection, List<String> standIns, Reader reader) throws SQLException {
        String with = standIns.isEmpty() ? "" : "with " + String.join(", ", standIns) + " ";
        try {
            connection.prepareStatement(with + reader.query()).close();
            return true;
        } catch (SQLException e) {
            // Some errors end the transaction, which has written nothing.
            connection.rollback();
            return false;
        }
    }
}
