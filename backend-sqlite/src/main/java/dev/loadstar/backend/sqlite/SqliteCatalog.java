package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlText;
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
import java.util.Map;
import java.util.Optional;

/** Users' indexes and triggers go with a table that is made anew. Views stay, and are only tried afterwards. */
record SqliteCatalog(Connection connection) implements EngineCatalog {
    private static final String OBJECTS = """
                select type, name, lower(tbl_name), sql from main.sqlite_schema
                where type <> 'table' and sql is not null and name not glob 'loadstar_key_*'
                order by type, rowid""";

    @Override
    public Optional<String> viewDefinition(String view) throws SQLException {
        String query = "select sql from main.sqlite_schema where type = 'view' and lower(name) = ?";
        return Statements.texts(connection, query, view).stream().findFirst();
    }

    @Override
    public boolean hasIndex(String table, String index) throws SQLException {
        return Statements.any(connection, "select 1 from pragma_index_list(?) where name = ?", table, index);
    }

    @Override
    public List<Dependent> dependents(List<Reshaping> tables) throws SQLException {
        List<Dependent> found = new ArrayList<>();
        for (List<String> row : Statements.rows(connection, OBJECTS)) {
            String shown = row.get(0) + " " + row.get(1);
            String name = Sql.quote(row.get(1));
            String definition = strict(row.get(3), tables);
            if (row.get(0).equals("view")) {
                if (works(name)) {
                    found.add(new Dependent(
                            shown,
                            List.of(),
                            List.of(
                                    definition.replaceFirst("CREATE VIEW", "CREATE TEMP VIEW"),
                                    "select * from temp." + name + " limit 0",
                                    "drop view temp." + name)));
                }
            } else if (stays(row.get(2), tables)) {
                found.add(new Dependent(shown, List.of("drop " + row.get(0) + " " + name), List.of(definition)));
            }
        }
        return found;
    }

    @Override
    public List<String> obstacles(List<Reshaping> tables) throws SQLException {
        ViewForecast forecast = new ViewForecast(connection, SqliteDialect.LEXER, List.of("main"));
        for (List<String> row : Statements.rows(connection, OBJECTS)) {
            if (row.get(0).equals("view")) {
                forecast.addView(row.get(1), strict(row.get(3), tables));
            } else if (row.get(0).equals("index") && stays(row.get(2), tables)) {
                forecast.addIndex(row.get(1), row.get(2), strict(row.get(3), tables));
            }
        }
        return forecast.broken(tables);
    }

    private static boolean stays(String name, List<Reshaping> tables) {
        return tables.stream()
                .anyMatch(table -> !table.dropped() && table.table().equals(name));
    }

    /** SQLite takes a name in double quotes for a text once its column is gone, but never one in backticks. */
    private static String strict(String definition, List<Reshaping> tables) {
        Map<String, String> columns = new HashMap<>();
        tables.forEach(table -> table.columns().forEach(column -> columns.put(column, column)));
        SqlText text = SqliteDialect.LEXER.read(definition);
        return text.renaming(columns, place -> text.word(place).startsWith("\""), name -> "`" + name + "`");
    }

    /** A view that is broken already is not the migration's concern. A failure to prepare leaves the transaction be. */
    private boolean works(String view) {
        try {
            Statements.execute(connection, "select * from " + view + " limit 0");
            return true;
        } catch (SQLException e) {
            return false;
        }
    }
}
