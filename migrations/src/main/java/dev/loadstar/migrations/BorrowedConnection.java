package dev.loadstar.migrations;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.migration.Migrator;
import dev.loadstar.spi.support.Proxies;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A build's connection as Flyway may use it: Flyway cannot end the transaction, so its DDL and its history row commit
 * or roll back with the rest of the build.
 *
 * <p>Flyway also knows the schema only by an alias. It puts a schema's name into format strings, scripts and SQL
 * without escaping it, which fails for a name with {@code %}, {@code ?}, a quote or a placeholder in it, and for one
 * that a catalog has too.
 */
final class BorrowedConnection {
    private static final Set<String> IGNORED = Set.of("commit", "rollback", "close", "setAutoCommit");
    private static final String ALIAS = "loadstar_current_schema";
    private static final Pattern ASKS_FOR_SCHEMA = Pattern.compile("(?i)select current_schema(\\(\\))?");

    private static final Pattern ENDS_TRANSACTION = Pattern.compile(
            "(?is)(?:\\s++|--[^\\n]*+|/\\*.*?\\*/)*+(?:begin|start|commit|end|abort|rollback(?!\\s+to\\b))\\b");

    private final Connection connection;
    private final @Nullable String schema;
    private @Nullable SQLException firstFailure;
    private @Nullable Diversion diversion;

    private record Diversion(RunningScript script, Migrator.Interpreter interpreter) {}

    BorrowedConnection(Connection connection) throws SQLException {
        this.connection = connection;
        this.schema = connection.getSchema();
    }

    DataSource dataSource() {
        Connection borrowed = Proxies.of(
                Connection.class,
                (self, method, arguments) ->
                        IGNORED.contains(method.getName()) ? null : forward(connection, method, arguments));
        return Proxies.dataSource(() -> borrowed);
    }

    /** Sends the statements of scripts to an interpreter. Flyway sees each as one that has no result. */
    void divert(RunningScript script, Migrator.Interpreter interpreter) {
        diversion = new Diversion(script, interpreter);
    }

    /** What went wrong first. Flyway goes on to tidy up, and may report only that the transaction is aborted. */
    Optional<SQLException> firstFailure() {
        return Optional.ofNullable(firstFailure);
    }

    private SQLException remember(SQLException failure) {
        if (firstFailure == null) {
            firstFailure = failure;
        }
        return failure;
    }

    private @Nullable Object forward(Object target, Method method, Object @Nullable [] arguments) throws Throwable {
        Object[] translated = arguments == null
                ? new Object[0]
                : Stream.of(arguments)
                        .map(argument -> argument instanceof String text ? translate(text) : argument)
                        .toArray();
        if (method.getName().startsWith("execute")
                && translated.length > 0
                && ENDS_TRANSACTION.matcher(String.valueOf(translated[0])).lookingAt()) {
            throw remember(new SQLException("it runs inside the build's transaction, and may not begin or end one."));
        }
        if (diversion != null
                && diversion.script().isUnderWay()
                && method.getName().equals("execute")
                && translated.length > 0) {
            try {
                diversion.interpreter().run(diversion.script().name(), String.valueOf(translated[0]));
                return false;
            } catch (SQLException e) {
                throw remember(e);
            }
        }
        try {
            Object result = method.invoke(target, translated);
            if (result instanceof Statement statement) {
                Cancellation.watch(statement);
            }
            return result instanceof Statement
                    ? Proxies.of(method.getReturnType(), (self, called, given) -> forward(result, called, given))
                    : result;
        } catch (InvocationTargetException e) {
            throw e.getCause() instanceof SQLException failure ? remember(failure) : e.getTargetException();
        }
    }

    /** Removes the alias from a statement or a parameter. Bare names mean the warehouse's tables. */
    private String translate(String text) {
        if (schema != null && text.equals(ALIAS)) {
            return schema;
        }
        return ASKS_FOR_SCHEMA.matcher(text).matches()
                ? "select '" + ALIAS + "'"
                : text.replace(Sql.quote(ALIAS) + ".", "");
    }
}
