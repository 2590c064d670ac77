package dev.loadstar.backend.mysql;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlText;
import dev.loadstar.shadow.ShadowEngine;
import dev.loadstar.spi.backend.EngineCatalog;
import dev.loadstar.spi.backend.Reshaping;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.spi.support.ViewForecast;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What the server tells of the views, triggers and foreign keys that bear on the connection's database. */
record MysqlCatalog(Connection connection, String database) implements EngineCatalog {
    private static final Pattern PRINTED_TOKEN = Pattern.compile("(?s)`[^`]*+`|\"[^\"]*+\"|'(?:[^'\\\\]++|\\\\.)*+'");
    private static final Pattern ESCAPE = Pattern.compile("(?s)\\\\(.)");

    /** @param sqlMode that under which its body was written, and runs */
    record Trigger(String name, String table, String occasion, String body, String definer, String sqlMode) {
        boolean reads(String column) {
            SqlText text = MysqlDialect.LEXER.read(body);
            return IntStream.range(0, text.tokens().size())
                    .anyMatch(place -> isColumn(text, place)
                            && text.tokens().get(place).folded().equals(column));
        }

        static boolean isColumn(SqlText body, int place) {
            return body.has(place - 2, "new .") || body.has(place - 2, "old .");
        }
    }

    /** A table of any database. */
    record Place(String database, String table) {
        String quoted() {
            return Sql.quote(database) + "." + Sql.quote(table);
        }
    }

    /** @param rules its ON DELETE and ON UPDATE */
    record ForeignKey(String name, Place child, List<String> columns, Place parent, List<String> keys, String rules) {
        String shown() {
            return "foreign key " + name + " of " + child.table();
        }
    }

    /** The server prints a literal with backslashes, even where it would not read them. */
    static String withPlainLiterals(String printed) {
        return PRINTED_TOKEN
                .matcher(printed)
                .replaceAll(token -> Matcher.quoteReplacement(
                        token.group().startsWith("'")
                                ? ESCAPE.matcher(token.group())
                                        .replaceAll(escape -> Matcher.quoteReplacement(unescaped(escape.group(1))))
                                : token.group()));
    }

    private static String unescaped(String letter) {
        return switch (letter) {
            case "'" -> "''";
            case "0" -> "\0";
            case "n" -> "\n";
            case "r" -> "\r";
            case "Z" -> "\032";
            default -> letter;
        };
    }

    Place here(String table) {
        return new Place(database, table);
    }

    Map<String, String> views() throws SQLException {
        Map<String, String> views = new TreeMap<>();
        String query = "select table_name, view_definition from information_schema.views"
                + " where table_schema = database() and instr(table_name, ?) <> 1";
        for (List<String> row : Statements.rows(connection, query, ShadowEngine.PREFIX)) {
            views.put(row.get(0), withPlainLiterals(row.get(1)));
        }
        return views;
    }

    Map<String, String> viewsElsewhere() throws SQLException {
        Map<String, String> views = new TreeMap<>();
        String query = "select table_schema, table_name, view_definition from information_schema.views"
                + " where table_schema not in (database(), 'sys') and instr(view_definition, ?) > 0";
        for (List<String> row : Statements.rows(connection, query, "`" + database + "`.")) {
            views.put(new Place(row.get(0), row.get(1)).quoted(), withPlainLiterals(row.get(2)));
        }
        return views;
    }

    /** As SHOW CREATE gives it, for a table or a view. */
    SqlText definition(String relation) throws SQLException {
        return MysqlDialect.LEXER.read(
                withPlainLiterals(Statements.rows(connection, "show create table " + Sql.quote(relation))
                        .get(0)
                        .get(1)));
    }

    /** In the order in which they fire. */
    List<Trigger> triggers() throws SQLException {
        String query = """
                select trigger_name, event_object_table, concat(action_timing, ' ', event_manipulation),
                       action_statement, definer, sql_mode
                from information_schema.triggers where event_object_schema = database() order by action_order""";
        return Lists.map(
                Statements.rows(connection, query),
                row -> new Trigger(row.get(0), row.get(1), row.get(2), row.get(3), row.get(4), row.get(5)));
    }

    /** Those from or to this database's tables. */
    List<ForeignKey> foreignKeys() throws SQLException {
        String constraints = """
                select constraint_name, constraint_schema, table_name, unique_constraint_schema, referenced_table_name,
                       concat('on delete ', delete_rule, ' on update ', update_rule)
                from information_schema.referential_constraints
                where constraint_schema = database() or unique_constraint_schema = database()""";
        String columns = """
                select column_name, referenced_column_name from information_schema.key_column_usage
                where table_schema = ? and table_name = ? and constraint_name = ? and referenced_table_name is not null
                order by ordinal_position""";
        List<ForeignKey> keys = new ArrayList<>();
        for (List<String> key : Statements.rows(connection, constraints)) {
            List<List<String>> pairs = Statements.rows(connection, columns, key.get(1), key.get(2), key.get(0));
            keys.add(new ForeignKey(
                    key.get(0),
                    new Place(key.get(1), key.get(2)),
                    Lists.map(pairs, pair -> pair.get(0)),
                    new Place(key.get(3), key.get(4)),
                    Lists.map(pairs, pair -> pair.get(1)),
                    key.get(5)));
        }
        return keys;
    }

    /** Whether adding rows to a table may fail for a reason of its user's. */
    boolean isGuarded(String table) throws SQLException {
        String unique = "select coalesce(column_name, '') from information_schema.statistics"
                + " where table_schema = database() and table_name = ? and non_unique = 0";
        return !TableNames.isControl(table)
                && (!HiddenKeys.COLUMNS.containsAll(Statements.texts(connection, unique, table))
                        || triggers().stream()
                                .anyMatch(trigger -> trigger.table().equals(table)));
    }

    @Override
    public List<String> obstacles(List<Reshaping> tables) throws SQLException {
        List<String> found = new ArrayList<>();
        String indexes = "select index_name from information_schema.statistics where table_schema = database()"
                + " and table_name = ? and column_name = ? and index_name <> 'PRIMARY' and left(index_name, 9) <> 'loadstar_'";
        List<Trigger> triggers = triggers();
        List<ForeignKey> keys = foreignKeys();
        Set<Place> dropped = tables.stream()
                .filter(Reshaping::dropped)
                .map(table -> here(table.table()))
                .collect(Collectors.toSet());
        for (Reshaping table : tables) {
            Place place = here(table.table());
            for (String column : table.dropped() ? List.<String>of() : table.lost()) {
                Statements.texts(connection, indexes, table.table(), column)
                        .forEach(index -> found.add("index " + index));
                triggers.stream()
                        .filter(trigger -> trigger.table().equals(table.table()) && trigger.reads(column))
                        .forEach(trigger -> found.add("trigger " + trigger.name()));
            }
            keys.stream()
                    .filter(key -> !dropped.contains(key.child()))
                    .filter(key -> (key.parent().equals(place) && !Collections.disjoint(key.keys(), table.lost()))
                            || (key.child().equals(place) && !Collections.disjoint(key.columns(), table.lost())))
                    .forEach(key -> found.add(key.shown()));
        }
        found.addAll(new ViewForecast(connection, MysqlDialect.LEXER, List.of(database))
                .addViews(views())
                .broken(tables));
        return found.stream().distinct().toList();
    }

    @Override
    public Optional<String> viewDefinition(String view) throws SQLException {
        String query =
                "select view_definition from information_schema.views where table_schema = database() and table_name = ?";
        return Statements.texts(connection, query, view).stream().findFirst().map(MysqlCatalog::withPlainLiterals);
    }

    @Override
    public Optional<String> fileReader(String query) throws SQLException {
        return FileReaders.in(connection, query);
    }

    @Override
    public boolean hasIndex(String table, String index) throws SQLException {
        return Statements.any(
                connection,
                "select 1 from information_schema.statistics where table_schema = database() and table_name = ? and index_name = ?",
                table,
                index);
    }
}
