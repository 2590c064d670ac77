package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Statements;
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
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A scratch warehouse with a table, {@code t}, over which expressions are computed. A subclass says how its engine differs. */
public class ExpressionEngine implements AutoCloseable {
    private static final int ROWS_PER_INSERT = 1024;

    private final Backend backend;
    private final Warehouse.Scratch scratch;
    private final Warehouse.BuildLock lock;
    private final Connection connection;
    private List<?> loaded = List.of();

    public ExpressionEngine(Backend backend, Optional<String> url, Path folder) throws SQLException {
        this.backend = backend;
        this.scratch =
                backend.warehouse(folder, url, url.map(server -> "unused")).scratch(folder);
        this.connection = scratch.warehouse().connect(Warehouse.Access.WRITE);
        this.lock = scratch.warehouse().lock(connection);
    }

    /** Whether a decimal may have more than 15 digits. If not, computing one must fail. */
    protected boolean holdsLongDecimals() {
        return true;
    }

    /** One row of a VALUES statement. */
    protected String row(String value) {
        return "(" + value + ")";
    }

    /** Replaces the table, unless it holds just this. Its rows get an {@code id} from 0. */
    void load(List<Column> columns, List<List<Object>> rows) throws SQLException {
        if (loaded.equals(List.of(columns, rows))) {
            return;
        }
        loaded = List.of();

        create(
                "t",
                Lists.concat(List.of(new Column("id", Type.INTEGER)), columns),
                Lists.generate(
                        rows.size(),
                        id -> Stream.concat(Stream.of((long) id), rows.get(id).stream())
                                .toList()));
        loaded = List.of(columns, rows);
    }

    /** Makes or replaces a table. */
    public void create(String table, List<Column> columns, List<List<Object>> rows) throws SQLException {
        String definition = columns.stream()
                .map(column -> Sql.name(column.name()) + " " + dialect().columnType(column.type()))
                .collect(Collectors.joining(", "));
        execute("drop table if exists " + Sql.name(table), "create table " + Sql.name(table) + " (" + definition + ")");
        connection.setAutoCommit(false);
        for (int first = 0; first < rows.size(); first += ROWS_PER_INSERT) {
            insert(table, columns, rows.subList(first, Math.min(rows.size(), first + ROWS_PER_INSERT)));
        }
        connection.commit();
        connection.setAutoCommit(true);
    }

    private void insert(String table, List<Column> columns, List<List<Object>> rows) throws SQLException {
        String marks = "(?" + ", ?".repeat(columns.size() - 1) + ")";
        try (PreparedStatement insert = connection.prepareStatement(
                "insert into " + Sql.name(table) + " values " + marks + (", " + marks).repeat(rows.size() - 1))) {
            int parameter = 1;
            for (List<Object> row : rows) {
                for (int i = 0; i < columns.size(); i++) {
                    backend.codec(columns.get(i).type()).bind(insert, parameter++, row.get(i));
                }
            }
            insert.executeUpdate();
        }
    }

    public Dialect dialect() {
        return backend.dialect();
    }

    /** How many expressions are worth computing in one query: several where a query costs much by itself. */
    protected int batchSize() {
        return 1;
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
        return compute("select " + render(expression) + " as v from t " + rest, expression.type());
    }

    /** Runs a query whose one column, {@code v}, is an expression. */
    protected List<Object> compute(String query, Type type) throws SQLException {
        return query(query, type);
    }

    public final void execute(String... statements) throws SQLException {
        Statements.execute(connection, statements);
    }

    protected final List<Object> query(String sql, Type type) throws SQLException {
        return rows(sql, List.of(type)).stream().map(row -> row.get(0)).toList();
    }

    public final List<List<Object>> rows(String sql, List<Type> types) throws SQLException {
        List<List<Object>> all = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            while (rows.next()) {
                List<Object> row = new ArrayList<>();
                for (Type type : types) {
                    row.add(backend.codec(type).read(rows, row.size() + 1));
                }
                all.add(row);
            }
        }
        return all;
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
