package dev.loadstar.backend.trino;

import dev.loadstar.backend.trino.sql.TrinoDialect;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.shadow.Change;
import dev.loadstar.shadow.UserObjectCopier;
import dev.loadstar.shadow.ViewForm;
import dev.loadstar.spi.backend.EngineCatalog;
import dev.loadstar.spi.backend.Reshaping;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.spi.support.ViewForecast;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The views of one schema. Each records its columns and their types, and fails as stale once its query gives others. */
record TrinoCatalog(Connection connection, String catalog, String schema) implements EngineCatalog, UserObjectCopier {
    List<String> path() {
        return List.of(catalog, schema);
    }

    @Override
    public Optional<String> viewDefinition(String view) throws SQLException {
        String query = "select view_definition from information_schema.views where table_schema = ? and table_name = ?";
        return Statements.texts(connection, query, schema, view).stream().findFirst();
    }

    @Override
    public List<String> obstacles(List<Reshaping> tables) throws SQLException {
        return new ViewForecast(connection, TrinoDialect.LEXER, path())
                .addViews(views())
                .broken(tables);
    }

    @Override
    public Map<String, String> views() throws SQLException {
        Map<String, String> views = new TreeMap<>();
        String query = "select table_name, view_definition from information_schema.views where table_schema = ?";
        for (List<String> row : Statements.rows(connection, query, schema)) {
            if (!TableNames.isControl(row.get(0))) {
                views.put(row.get(0), row.get(1));
            }
        }
        return views;
    }

    @Override
    public boolean viewsGoStale() {
        return true;
    }

    @Override
    public Change.ViewMade remake(String view, String query, List<String> columns, boolean imposed)
            throws SQLException {
        SqlText live = TrinoDialect.LEXER.read(Statements.text(connection, "show create view " + Sql.quote(view)));
        int options = live.path(2).orElseThrow().last() + 1;
        String described = "select column_name, comment from information_schema.columns"
                + " where table_schema = ? and table_name = ? and comment is not null";
        List<String> comments = Statements.rows(connection, described, schema, view).stream()
                .filter(column -> columns.stream().anyMatch(column.get(0)::equalsIgnoreCase))
                .map(column -> Layout.comment(view, column.get(0), Sql.quoteText(column.get(1))))
                .toList();
        return new Change.ViewMade(
                view,
                imposed ? "select * from (\n" + query + "\n) named (" + Sql.names(columns) + ")" : query,
                new ViewForm("", live.slice(options, live.find(options, "as")), "", comments));
    }

    /** A shadow stays plain, since files cannot be added to a partitioned table. The switch applies the {@link Layout}. */
    @Override
    public void copyObjects(String table, String shadow, Map<String, String> renames) {}
}
