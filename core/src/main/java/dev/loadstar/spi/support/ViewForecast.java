package dev.loadstar.spi.support;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.spi.backend.Reshaping;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/**
 * Finds the views and indexes that need a column or a table that goes, without changing anything. The engine itself
 * tells: each is tried as a query, with common table expressions standing in for the tables as they will be.
 */
public final class ViewForecast {
    private final Connection connection;
    private final SqlLexer lexer;
    private final List<String> schema;

    /** By name, a query that fails if the view or index would. */
    private final Map<String, String> views = new LinkedHashMap<>();

    private final Map<String, String> indexes = new LinkedHashMap<>();

    /** The schema is the warehouse's, after its catalog if it has one. */
    public ViewForecast(Connection connection, SqlLexer lexer, List<String> schema) {
        this.connection = connection;
        this.lexer = lexer;
        this.schema = schema;
    }

    /** Adds views by their names and their queries. */
    public ViewForecast addViews(Map<String, String> queries) {
        views.putAll(queries);
        return this;
    }

    /** Adds a view by its CREATE statement. */
    public void addView(String name, String create) {
        SqlText view = lexer.read(create);
        int as = view.find(0, "as");
        String columns = view.slice(view.find(0, "("), as);
        String query = view.slice(as + 1, view.find(as, ";"));
        views.put(name, "with loadstar_view " + columns + " as (" + query + ") select * from loadstar_view");
    }

    /** Adds an index by its CREATE statement. */
    public void addIndex(String name, String table, String create) {
        SqlText index = lexer.read(create);
        int open = index.find(0, "(");
        int close = index.find(open + 1, ")");
        String where = index.slice(close + 1, index.find(close + 1, ";"));
        indexes.put(
                name, "select 1 from " + Sql.quote(table) + " " + where + " order by " + index.slice(open + 1, close));
    }

    /** Those that work now and would not after the changes, each by its kind and name. */
    public List<String> broken(List<Reshaping> tables) throws SQLException {
        // By name, a query for each relation that changes or reads one that does, after those that it needs.
        Map<String, String> substitutes = new LinkedHashMap<>();
        Set<String> gone = new HashSet<>();
        for (Reshaping table : tables) {
            if (table.dropped()) {
                gone.add(table.table());
            } else if (!table.lost().isEmpty()) {
                substitutes.put(table.table(), withoutLostColumns(table));
            }
        }
        List<String> broken = new ArrayList<>();
        for (Map.Entry<String, String> index : indexes.entrySet()) {
            if (works(Map.of(), index.getValue()) && !works(substitutes, index.getValue())) {
                broken.add("index " + index.getKey());
            }
        }
        for (String view : SqlText.inOrderOfReading(views, lexer)) {
            SqlText query = lexer.read(Objects.requireNonNull(views.get(view)));
            String select = "select * from " + Sql.quote(view);
            boolean losesTable = reads(query, gone);
            if (tables.stream().anyMatch(table -> table.table().equals(view))
                    || !(losesTable || reads(query, substitutes.keySet()))
                    || !works(Map.of(), select)) {
                continue;
            }
            substitutes.put(view, query.unqualified(schema, substitutes.keySet()));
            if (losesTable || !works(substitutes, select)) {
                substitutes.remove(view);
                gone.add(view);
                broken.add("view " + view);
            }
        }
        return broken;
    }

    private String withoutLostColumns(Reshaping table) throws SQLException {
        String real = schema.stream().map(part -> Sql.quote(part) + ".").collect(Collectors.joining())
                + Sql.quote(table.table());
        List<String> kept = new ArrayList<>(Statements.columns(connection, real).keySet());
        kept.removeAll(table.lost());
        return "select " + (kept.isEmpty() ? "1 as loadstar_nothing" : Sql.names(kept)) + " from " + real;
    }

    private boolean reads(SqlText query, Set<String> relations) {
        return query.relations().stream()
                .anyMatch(path -> path.isIn(schema) && relations.stream().anyMatch(path.name()::equalsIgnoreCase));
    }

    private boolean works(Map<String, String> substitutes, String query) throws SQLException {
        StringJoiner with = new StringJoiner(", ", "with ", " ").setEmptyValue("");
        substitutes.forEach((name, rows) -> with.add(Sql.quote(name) + " as (" + rows + "\n)"));
        try {
            Statements.texts(connection, with + query + " limit 0");
            return true;
        } catch (SQLException e) {
            Obstacle.reason(e);
            // An error may end the transaction, which has written nothing.
            connection.rollback();
            return false;
        }
    }
}
