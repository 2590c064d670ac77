package dev.loadstar.backend.trino;

import dev.loadstar.spi.support.Proxies;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Connections that take JDBC's calls for transactions, on an engine where those do not mean what they do elsewhere.
 * Iceberg takes a write only in auto-commit mode, and Trino refuses one only inside a transaction that is read-only.
 */
final class TransactionModes {
    private final Connection connection;
    private final boolean reading;
    private final Set<Statement> open = Collections.newSetFromMap(new IdentityHashMap<>());

    /** What the caller last asked for; the driver's own mode never changes. */
    private boolean autoCommit = true;

    private TransactionModes(Connection connection, boolean reading) {
        this.connection = connection;
        this.reading = reading;
    }

    /** Each statement commits by itself, whatever the caller asks: nothing can be rolled back. */
    static Connection writing(Connection connection) {
        return Proxies.of(Connection.class, new TransactionModes(connection, false)::onConnection);
    }

    /** Each statement runs in a read-only transaction, which in auto-commit mode ends when the statement is closed. */
    static Connection reading(Connection connection) throws SQLException {
        connection.setReadOnly(true);
        connection.setAutoCommit(false);
        return Proxies.of(Connection.class, new TransactionModes(connection, true)::onConnection);
    }

    @SuppressWarnings("ReferenceEquality") // A connection equals only itself.
    private @Nullable Object onConnection(Object proxy, Method method, Object[] arguments) throws Throwable {
        switch (method.getName()) {
            case "equals" -> {
                return proxy == arguments[0];
            }
            case "getAutoCommit" -> {
                return autoCommit;
            }
            case "setAutoCommit" -> {
                autoCommit = (Boolean) arguments[0];
                endIfIdle();
            }
            case "commit", "rollback" -> end();
            case "setReadOnly" -> {}
            default -> {
                Object result = forward(connection, method, arguments);
                return reading && result instanceof Statement statement
                        ? watched(statement, method.getReturnType())
                        : result;
            }
        }
        return null;
    }

    private Object watched(Statement statement, Class<?> kind) {
        open.add(statement);
        return Proxies.of(kind, (proxy, method, arguments) -> {
            Object result = forward(statement, method, arguments);
            if (method.getName().equals("close") && open.remove(statement)) {
                endIfIdle();
            }
            return result;
        });
    }

    private void endIfIdle() throws SQLException {
        if (autoCommit && open.isEmpty() && !connection.isClosed()) {
            end();
        }
    }

    private void end() throws SQLException {
        if (reading) {
            connection.rollback();
        }
    }

    private static @Nullable Object forward(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }
}
