package dev.loadstar.backend.duckdb;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Dependent;
import dev.loadstar.spi.backend.EngineCatalog;
import dev.loadstar.spi.backend.Reshaping;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.spi.support.ViewForecast;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** DuckDB keeps views and indexes as text, and follows no change of a table, so they are made anew from that text. */
record DuckDbCatalog(Connection connection) implements EngineCatalog {
    /** A view, and the names in its definition. */
    private record View(String schema, String name, String definition, Set<String> names) {
        boolean reads(View other) {
            return !other.name.equalsIgnoreCase(name) && names.contains(other.name.toLowerCase(Locale.ROOT));
        }
    }

    @Override
    public Optional<String> viewDefinition(String view) throws SQLException {
        String query = """
                select sql from duckdb_views()
                where database_name = current_database() and schema_name = current_schema() and lower(view_name) = ?""";
        return Statements.texts(connection, query, view).stream().findFirst();
    }

    @Override
    public Optional<String> fileReader(String query) throws SQLException {
        return FileReaders.in(connection, query);
    }

    @Override
    public List<Dependent> dependents(List<Reshaping> tables) throws SQLException {
        List<Dependent> found = new ArrayList<>();
        for (Reshaping table : tables) {
            for (List<String> index : indexes(table)) {
                // The index's own name and its table's come before the bracket.
                int columns = index.get(1).indexOf('(');
                String definition = index.get(1).substring(0, columns)
                        + renamed(index.get(1).substring(columns), table.renames());
                found.add(new Dependent("index " + index.get(0), List.of(), List.of(definition)));
            }
        }
        String catalog = Sql.quote(connection.getCatalog()) + ".";
        for (View view : views(tables)) {
            String schema = catalog + Sql.quote(view.schema());
            found.add(new Dependent(
                    "view " + view.name(),
                    List.of("drop view " + schema + "." + Sql.quote(view.name())),
                    List.of(
                            "use " + schema,
                            followingRenames(view, tables),
                            "use " + catalog + Sql.quote(connection.getSchema()))));
        }
        return found;
    }

    @Override
    public List<String> obstacles(List<Reshaping> tables) throws SQLException {
        String home = connection.getSchema();
        ViewForecast forecast =
                new ViewForecast(connection, DuckDbDialect.LEXER, List.of(connection.getCatalog(), home));
        for (Reshaping table : tables) {
            indexes(table).forEach(index -> forecast.addIndex(index.get(0), table.table(), index.get(1)));
        }
        views(tables).stream()
                .filter(view -> view.schema().equals(home))
                .forEach(view -> forecast.addView(view.name(), view.definition()));
        return forecast.broken(tables);
    }

    /** The name and the definition of each index that a table is to keep. */
    private List<List<String>> indexes(Reshaping table) throws SQLException {
        String query = """
                    select index_name, sql from duckdb_indexes()
                    where database_name = current_database() and schema_name = current_schema() and table_name = ?""";
        return table.dropped() ? List.of() : Statements.rows(connection, query, table.table());
    }

    /** The views that the changes may break, directly or not, each after those that it reads. */
    private List<View> views(List<Reshaping> tables) throws SQLException {
        String home = connection.getSchema();
        List<View> others = new ArrayList<>();
        String query =
                "select schema_name, view_name, sql from duckdb_views() where database_name = current_database() and not internal";
        for (List<String> row : Statements.rows(connection, query)) {
            others.add(new View(
                    row.get(0),
                    row.get(1),
                    row.get(2),
                    DuckDbDialect.LEXER.read(row.get(2)).names()));
        }
        List<View> reached = new ArrayList<>();
        Predicate<View> isReached = view -> reached.stream().anyMatch(view::reads)
                || ((view.schema().equals(home)
                                || home.equals("main")
                                || view.names().contains(home.toLowerCase(Locale.ROOT)))
                        && tables.stream()
                                .anyMatch(table ->
                                        table.mayBreakReaders() && view.names().contains(table.table())));
        while (others.stream().anyMatch(isReached)) {
            reached.addAll(Lists.filter(others, isReached));
            others.removeAll(reached);
        }
        List<View> ordered = new ArrayList<>();
        while (!reached.isEmpty()) {
            View next = reached.stream()
                    .filter(view -> reached.stream().noneMatch(view::reads))
                    .findFirst()
                    .orElse(reached.get(0));
            reached.remove(next);
            ordered.add(next);
        }
        return ordered;
    }

    /** An old name is replaced where nothing else that the view reads has it. The view's own columns keep theirs. */
    private String followingRenames(View view, List<Reshaping> tables) throws SQLException {
        Map<String, String> renames = new HashMap<>();
        for (Reshaping table : tables) {
            for (Map.Entry<String, String> rename : table.renames().entrySet()) {
                List<String> owners = Statements.texts(
                        connection,
                        "select lower(table_name) from duckdb_columns() where database_name = current_database() and lower(column_name) = ? and table_name <> ?",
                        rename.getKey(),
                        view.name());
                if (view.names().contains(rename.getKey())
                        && owners.stream()
                                .filter(view.names()::contains)
                                .distinct()
                                .toList()
                                .equals(List.of(table.table()))) {
                    renames.put(rename.getKey(), rename.getValue());
                }
            }
        }
        if (renames.isEmpty()) {
            return view.definition();
        }
        List<String> columns = Statements.texts(
                connection,
                "select column_name from duckdb_columns() where database_name = current_database() and schema_name = ? and table_name = ? order by column_index",
                view.schema(),
                view.name());
        String query = view.definition().substring(view.definition().indexOf(" AS "));
        // The view keeps its column names by listing them in order, which is unsafe with SELECT *.
        boolean starred = Pattern.compile("(SELECT|DISTINCT|,) (\\S+\\.)?\\*")
                .matcher(query)
                .find();
        return "create view " + Sql.quote(view.name()) + (starred ? "" : " (" + Sql.names(columns) + ")")
                + renamed(query, renames);
    }

    private static String renamed(String definition, Map<String, String> renames) {
        return DuckDbDialect.LEXER.read(definition).renaming(renames, any -> true);
    }
}
