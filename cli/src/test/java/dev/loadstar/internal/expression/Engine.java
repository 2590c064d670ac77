package dev.loadstar.internal.expression;

import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.testkit.server.MariaDbServer;
import dev.loadstar.testkit.server.PostgresServer;
import dev.loadstar.testkit.server.ProvidedServer;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A scratch warehouse with one table, {@code t}, over which expressions are computed. */
final class Engine implements AutoCloseable {
    /** MySQL itself, where the plain name of its backend stands for MariaDB. */
    static final String ORACLE_MYSQL = "mysql on MySQL";

    /** The engines that need a server, each with what gives its URL. */
    private static final Map<String, Supplier<String>> SERVERS = Map.of(
            "postgres",
            PostgresServer::url,
            "mysql",
            MariaDbServer::url,
            ORACLE_MYSQL,
            ProvidedServer.MYSQL::url,
            "trino",
            ProvidedServer.TRINO::url);

    private static final int ROWS_PER_INSERT = 1024;

    private final Backend backend;
    private final Warehouse.Scratch scratch;
    private final Warehouse.BuildLock lock;
    private final Connection connection;
    private List<?> loaded = List.of();

    private Engine(String name, Backend backend, Path folder) throws SQLException {
        Optional<String> url = Optional.ofNullable(SERVERS.get(name)).map(Supplier::get);
        this.backend = backend;
        this.scratch =
                backend.warehouse(folder, url, url.map(server -> "unused")).scratch(folder);
        this.connection = scratch.warehouse().connect(Warehouse.Access.WRITE);
        this.lock = scratch.warehouse().lock(connection);
    }

    /** Every backend that has no tests of its own, or those that {@code -Dexpressions.backend=PATTERN} names. */
    static Stream<String> backends() {
        return Stream.of("sqlite", "duckdb", "mysql", "postgres")
                .filter(name -> name.matches(System.getProperty("expressions.backend", ".*")));
    }

    static Engine open(String name, Path folder) throws SQLException {
        for (Backend backend : ServiceLoader.load(Backend.class)) {
            if (name.startsWith(backend.name())) {
                return new Engine(name, backend, folder);
            }
        }
        throw new IllegalArgumentException(name);
    }

    static Expression type(String text, List<Column> columns) {
        return Typer.type(
                Parser.parse(text),
                name -> columns.stream()
                        .filter(column -> column.name().equals(name.name()))
                        .map(column -> new Reference("t", column.name(), column.type()))
                        .findFirst()
                        .orElseThrow(() -> new ExpressionMistake(name.offset(), "unknown: " + name.name())));
    }

    boolean holdsLongDecimals() {
        return !backend.name().equals("sqlite");
    }

    /** Replaces the table, unless it holds just this. Its rows get an {@code id} from 0. */
    void load(List<Column> columns, List<List<Object>> rows) throws SQLException {
        if (loaded.equals(List.of(columns, rows))) {
            return;
        }
        loaded = List.of();
        StringBuilder definition = new StringBuilder("id " + backend.dialect().columnType(Type.INTEGER));
        for (Column column : columns) {
            definition
                    .append(", ")
                    .append(Sql.name(column.name()))
                    .append(' ')
                    .append(backend.dialect().columnType(column.type()));
        }
        try (Statement statement = connection.createStatement()) {
            statement.execute("drop table if exists t");
            statement.execute("create table t (" + definition + ")");
        }
        connection.setAutoCommit(false);
        for (int first = 0; first < rows.size(); first += ROWS_PER_INSERT) {
            insert(columns, rows.subList(first, Math.min(rows.size(), first + ROWS_PER_INSERT)), first);
        }
        connection.commit();
        connection.setAutoCommit(true);
        loaded = List.of(columns, rows);
    }

    private void insert(List<Column> columns, List<List<Object>> rows, long firstId) throws SQLException {
        String marks = "(?" + ", ?".repeat(columns.size()) + ")";
        try (PreparedStatement insert =
                connection.prepareStatement("insert into t values " + marks + (", " + marks).repeat(rows.size() - 1))) {
            int parameter = 1;
            long id = firstId;
            for (List<Object> row : rows) {
                insert.setLong(parameter++, id++);
                for (int i = 0; i < columns.size(); i++) {
                    backend.codec(columns.get(i).type()).bind(insert, parameter++, row.get(i));
                }
            }
            insert.executeUpdate();
        }
    }

    /** How many expressions are worth computing in one query: several where a query costs much by itself. */
    int batchSize() {
        return backend.name().equals("trino") ? 20 : 1;
    }

    /**
     * The values of several expressions by one query, each in the rows whose ids are given for it; or nothing, if one fails.
     */
    Optional<List<List<Object>>> selectTogether(List<Expression> expressions, List<Set<Integer>> ids) {
        List<String> items = new ArrayList<>();
        List<List<Object>> values = new ArrayList<>();
        for (int i = 0; i < expressions.size(); i++) {
            String list = ids.get(i).stream().map(id -> ", " + id).collect(Collectors.joining());
            items.add("case when id in (-1" + list + ") then " + render(expressions.get(i)) + " end");
            values.add(new ArrayList<>());
        }
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery("select " + String.join(", ", items) + " from t order by id")) {
            for (int id = 0; rows.next(); id++) {
                for (int i = 0; i < expressions.size(); i++) {
                    if (ids.get(i).contains(id)) {
                        values.get(i)
                                .add(backend.codec(expressions.get(i).type()).read(rows, i + 1));
                    }
                }
            }
            return Optional.of(values);
        } catch (SQLException foundAgainOneByOne) {
            return Optional.empty();
        }
    }

    String render(Expression expression) {
        return backend.dialect().render(expression).toString();
    }

    /** The expression's value in each row that the rest of the query gives. */
    List<Object> select(Expression expression, String rest) throws SQLException {
        String select = "select " + render(expression) + " as v from t " + rest;
        List<Object> values = query(select, expression.type());
        if (backend.name().equals("mysql")) {
            // There a statement that writes fails on what a query only warns of, and cuts values to their columns.
            try (Statement statement = connection.createStatement()) {
                statement.execute("drop temporary table if exists kept");
                statement.execute("create temporary table kept as " + select);
            } catch (SQLException failure) {
                throw new SQLException("only when stored: " + failure.getMessage(), failure);
            }
            List<Object> kept = query("select v from kept", expression.type());
            if (!kept.equals(values)) {
                throw new SQLException("stored as " + kept + ", selected as " + values);
            }
        }
        return values;
    }

    List<Object> query(String sql, Type type) throws SQLException {
        List<Object> values = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                values.add(backend.codec(type).read(rows, 1));
            }
        }
        return values;
    }

    boolean blamesAValue(SQLException failure) {
        return backend.classify(failure) == SqlFailure.VALUE;
    }

    @Override
    public void close() throws SQLException {
        try (scratch;
                connection) {
            lock.close();
        }
    }
}
