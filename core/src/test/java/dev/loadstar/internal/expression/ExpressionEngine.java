package dev.loadstar.internal.expression;

import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Backend;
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

/** A scratch warehouse with one table, {@code t}, over which expressions are computed. A subclass says how its engine differs. */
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
        StringBuilder definition = new StringBuilder("id " + backend.dialect().columnType(Type.INTEGER));
        for (Column column : columns) {
            definition
                    .append(", ")
                    .append(Sql.name(column.name()))
                    .append(' ')
                    .append(backend.dialect().columnType(column.type()));
        }
        execute("drop table if exists t", "create table t (" + definition + ")");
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

    protected final void execute(String... statements) throws SQLException {
        Statements.execute(connection, statements);
    }

    protected final List<Object> query(String sql, Type type) throws SQLException {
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
