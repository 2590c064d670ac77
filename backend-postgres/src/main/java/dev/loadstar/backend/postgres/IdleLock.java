package dev.loadstar.backend.postgres;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.support.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Locks facts at a moment when nobody is using them. It never waits for the lock, since every new reader would queue behind that request. */
record IdleLock(Connection connection) {
    private static final Duration PAUSE = Duration.ofMillis(10);

    /** Half a second. */
    static final int FEWEST_TRIES = 50;

    private static final String IN_USE = """
            select 1 from pg_locks
            where relation = cast(? as regclass) and pid is distinct from pg_backend_pid()
              and database = (select oid from pg_database where datname = current_database())""";

    /** Whether such a moment came. The locks are held until the transaction ends. */
    boolean lock(List<String> facts, long tries) throws SQLException {
        Sql lock = Sql.of(
                "lock table {} in access exclusive mode nowait",
                Sql.list(Lists.map(facts, fact -> Sql.of("only {}", Sql.table(fact)))));
        for (int attempt = 0; attempt < tries; attempt++) {
            if (attempt > 0) {
                LockSupport.parkNanos(PAUSE.toNanos());
            }
            if (isAnyInUse(facts)) {
                continue;
            }
            Savepoint before = connection.setSavepoint();
            try {
                Statements.execute(connection, lock.toString());
                return true;
            } catch (SQLException e) {
                if (!Partitions.LOCK_NOT_AVAILABLE.equals(e.getSQLState())) {
                    throw e;
                }
                connection.rollback(before);
            }
        }
        return false;
    }

    /** Looking first keeps the server's log free of refused locks. */
    private boolean isAnyInUse(List<String> facts) throws SQLException {
        Cancellation.check();
        for (String fact : facts) {
            if (Statements.any(connection, IN_USE, Sql.quote(fact))) {
                return true;
            }
        }
        return false;
    }
}
