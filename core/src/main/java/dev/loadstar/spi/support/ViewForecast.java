package dev.loadstar.spi.support;

import dev.loadstar.internal.sql.Sql;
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
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the views that need a column or a table that goes, in an engine that gives their queries, by reading alone. Each
 * is tried with common table expressions in the place of what it reads.
 *
 * @param views by name, the query of each
 * @param schema the warehouse's, quoted
 * @param qualifier a regular expression for it
 */
public record ViewForecast(Connection connection, Map<String, String> views, String schema, String qualifier) {
    /** Those that work now, and would not afterwards. */
    public List<String> broken(List<Reshaping> tables) throws SQLException {
        // By name, the stand-in of each relation that changes or reads one that does, after those that it needs.
        Map<String, String> standIns = new LinkedHashMap<>();
        Set<String> gone = new HashSet<>();
        for (Reshaping table : tables) {
            if (table.dropped()) {
                gone.add(table.table());
            } else if (!table.lost().isEmpty()) {
                String real = schema + "." + Sql.quote(table.table());
                List<String> kept =
                        new ArrayList<>(Statements.columns(connection, real).keySet());
                kept.removeAll(table.lost());
                standIns.put(
                        table.table(),
                        "select " + (kept.isEmpty() ? "1 as loadstar_nothing" : Sql.names(kept)) + " from " + real);
            }
        }
        List<String> broken = new ArrayList<>();
        for (String view : SqlText.inOrderOfReading(views)) {
            SqlText query = new SqlText(Objects.requireNonNull(views.get(view)));
            boolean stranded = reads(query, gone);
            if (tables.stream().anyMatch(table -> table.table().equals(view))
                    || !(stranded || reads(query, standIns.keySet()))
                    || !works("select * from " + Sql.quote(view))) {
                continue;
            }
            standIns.put(view, unqualified(query, standIns.keySet()));
            String with = standIns.entrySet().stream()
                    .map(standIn -> Sql.quote(standIn.getKey()) + " as (" + standIn.getValue() + "\n)")
                    .collect(Collectors.joining(", "));
            if (stranded || !works("with " + with + " select * from " + Sql.quote(view))) {
                standIns.remove(view);
                gone.add(view);
                broken.add("view " + view);
            }
        }
        return broken;
    }

    private boolean reads(SqlText query, Set<String> relations) {
        return query.relations().stream()
                .anyMatch(path -> path.isIn(qualifier) && relations.stream().anyMatch(path.name()::equalsIgnoreCase));
    }

    private String unqualified(SqlText query, Set<String> relations) {
        String names = relations.stream().map(Pattern::quote).collect(Collectors.joining("|"));
        return Pattern.compile("(?i)(?<![\\w\"`.])" + qualifier + "\\s*\\.\\s*(?=[\"`]?(?:" + names + ")(?!\\w))")
                .matcher(query.toString())
                .replaceAll("");
    }

    private boolean works(String query) throws SQLException {
        try {
            Statements.texts(connection, query + " limit 0");
            return true;
        } catch (SQLException e) {
            Obstacle.reason(e);
            // An error may end the transaction, which has written nothing.
            connection.rollback();
            return false;
        }
    }
}
