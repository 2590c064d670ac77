package dev.loadstar.internal.engine;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Codec;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.spi.support.EngineTransaction;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One connection to a warehouse, and its open transaction. Not thread-safe. */
public final class Session implements AutoCloseable {
    /** Work on the connection itself. */
    public interface Call<T> {
        T on(Connection connection) throws SQLException;
    }

    /** Work on the connection itself that gives nothing back. */
    public interface Action {
        void on(Connection connection) throws SQLException;
    }

    private final Backend backend;
    private final Warehouse warehouse;
    private final Connection connection;
    private final Transaction transaction;
    private final Deque<AutoCloseable> held;

    private Session(
            Backend backend,
            Warehouse warehouse,
            Connection connection,
            Transaction transaction,
            Deque<AutoCloseable> held) {
        this.backend = backend;
        this.warehouse = warehouse;
        this.connection = connection;
        this.transaction = transaction;
        this.held = held;
    }

    /** Connects; for writing, it holds the build lock until it is closed. */
    public static Session open(Backend backend, Warehouse warehouse, Warehouse.Access access) {
        Deque<AutoCloseable> held = new ArrayDeque<>();
        boolean opened = false;
        try {
            Connection connection = connect(backend, warehouse, access, held);
            held.push(connection);
            Transaction transaction;
            if (access == Warehouse.Access.WRITE) {
                Warehouse.BuildLock lock = warehouse.lock(connection);
                held.push(lock);
                transaction = warehouse.begin(connection, lock);
            } else {
                transaction = new EngineTransaction(backend, warehouse, connection);
            }
            held.push(transaction);
            opened = true;
            return new Session(backend, warehouse, connection, transaction, held);
        } catch (SQLException e) {
            throw Fault.ENVIRONMENT.failure(
                    "Cannot open " + warehouse.description() + ": " + e.getMessage()
                            + backend.advice(e).map(advice -> "\n" + advice).orElse(""),
                    e);
        } finally {
            if (!opened) {
                release(held);
            }
        }
    }

    private static Connection connect(
            Backend backend, Warehouse warehouse, Warehouse.Access access, Deque<AutoCloseable> held)
            throws SQLException {
        if (access == Warehouse.Access.READ || !backend.capabilities().server()) {
            return warehouse.connect(access);
        }
        Connections pool = new Connections(warehouse);
        held.push(pool);
        return pool.take();
    }

    /** Its methods throw what {@link #call} and {@link #run} turn into failures. */
    public Transaction transaction() {
        return transaction;
    }

    /** The names of the tables and views. */
    public Set<String> relations() {
        return call(open -> transaction.relations());
    }

    /** A user's query, made to see what is not yet committed. */
    public String redirect(String query) {
        return call(open -> transaction.redirect(query));
    }

    public Backend backend() {
        return backend;
    }

    public Warehouse warehouse() {
        return warehouse;
    }

    public <T> T call(Call<T> call) {
        try {
            return call.on(connection);
        } catch (SQLException e) {
            Cancellation.checkAfter(e);
            throw new StatementFailure(backend, e);
        }
    }

    public void run(Action action) {
        call(open -> {
            action.on(open);
            return true;
        });
    }

    /** Runs a statement, and returns the number of rows that it changed. */
    public long execute(SqlStatement statement) {
        return call(open -> transaction.execute(statement));
    }

    /** Adds rows to a table by the engine's bulk path, as {@link Loader#load} describes, and returns their number. */
    public long load(
            String table, List<Column> columns, List<Loader.Constant> constants, Rows rows, LongConsumer progress) {
        return call(open -> warehouse
                .loader()
                .load(open, new Loader.Load(transaction.addTo(table), columns, constants, rows, progress)));
    }

    /** Streams a query whose columns have the given types. */
    public void stream(Sql sql, List<Type> types, Consumer<Row> sink) {
        List<Codec> codecs = Lists.map(types, backend::codec);
        run(open -> {
            try (Statement statement = Cancellation.statement(open);
                    ResultSet result = statement.executeQuery(transaction.render(sql))) {
                while (result.next()) {
                    Cancellation.check();
                    List<@Nullable Object> values = new ArrayList<>(codecs.size());
                    for (int i = 0; i < codecs.size(); i++) {
                        values.add(codecs.get(i).read(result, i + 1));
                    }
                    sink.accept(new Row(values));
                }
            }
        });
    }

    public List<Row> query(Sql sql, List<Type> types) {
        List<Row> rows = new ArrayList<>();
        stream(sql, types, rows::add);
        return rows;
    }

    /** The one integer that a query gives; NULL counts as 0. */
    public long number(Sql sql) {
        return query(sql, List.of(Type.INTEGER)).get(0).number(0);
    }

    public Sql literal(@Nullable Object value, Type type) {
        return backend.dialect().render(new Expression.Literal(value, type));
    }

    public void commit() {
        run(open -> transaction.commit());
    }

    public void rollback() {
        run(open -> transaction.rollback());
    }

    /** Rolls back what is not committed, and lets go of the lock and the connection. */
    @Override
    public void close() {
        Cancellation.regardless(() -> release(held));
    }

    private static void release(Deque<AutoCloseable> held) {
        while (!held.isEmpty()) {
            try {
                held.pop().close();
            } catch (Exception ignored) {
                // The outcome is settled by now, and what is left of a broken connection must still be released.
            }
        }
    }
}
