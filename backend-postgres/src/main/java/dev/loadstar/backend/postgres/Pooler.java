package dev.loadstar.backend.postgres;

import dev.loadstar.failure.Fault;
import dev.loadstar.spi.support.Statements;
import java.net.SocketTimeoutException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.postgresql.PGConnection;

/**
 * Refuses a pooler that lends its server connections by the transaction. Our settings would stay behind for its other
 * clients, and the build lock would belong to whoever came next. The test itself changes no session.
 */
record Pooler(PostgresUrl url) {
    /** Other clients can take the connection that a round is looking for, so one round is not enough. */
    private static final int ROUNDS = 10;

    private static final Duration PATIENCE = Duration.ofSeconds(2);

    void requireOwnSession(Connection connection) throws SQLException {
        Turn first = Turn.of(connection);
        // A pooler makes up the process id that it tells the client.
        if (first.process() != connection.unwrap(PGConnection.class).getBackendPID() && isShared(connection, first)) {
            throw Fault.MODEL.failure(
                    url.place()
                            + " is a pooler in transaction mode, where a session can keep neither its settings nor the"
                            + " build lock. Nothing was changed.\nGive loadstar the server's own port, or a pool in session mode.");
        }
    }

    /** Whether a second client gets our server process while we are idle, or we get another while it holds one. */
    private boolean isShared(Connection connection, Turn first) throws SQLException {
        int own = first.process();
        Turn last = first;
        try (Connection rival = url.open()) {
            rival.setNetworkTimeout(Runnable::run, (int) PATIENCE.toMillis());

            for (int round = 0; round < ROUNDS; round++) {
                Statements.execute(rival, "begin");
                boolean shared = Turn.of(rival).process() == own;
                last = Turn.of(connection);
                shared |= last.process() != own;
                Statements.execute(rival, "rollback");
                if (shared) {
                    return true;
                }
            }
            return false;
        } catch (SQLException e) {
            // A pool in statement mode refuses the transaction. A timeout means that the pool has no second connection:
            // it is shared only if somebody else has used ours meanwhile.
            return !(e.getCause() instanceof SocketTimeoutException)
                    || !Turn.of(connection).follows(last);
        }
    }

    /** The server process that ran a query, and the count of that process's transactions. */
    private record Turn(int process, long transaction) {
        /** A prepared statement, a cursor or the driver's own rollback would leave a statement behind on the server. */
        static Turn of(Connection connection) throws SQLException {
            try (Statement statement = connection.createStatement();
                    ResultSet row = statement.executeQuery(
                            "select pid, split_part(virtualtransaction, '/', 2) from pg_catalog.pg_locks where pid = pg_backend_pid() limit 1")) {
                row.next();
                return new Turn(row.getInt(1), row.getLong(2));
            }
        }

        boolean follows(Turn before) {
            return process == before.process && transaction == before.transaction + 1;
        }
    }
}
