package dev.loadstar.internal.engine;

import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Cancels one statement that runs too long, and never the one that follows it on its connection. */
public final class Deadline {
    /** A driver ignores a cancel that comes before the engine has begun, so it is repeated. */
    private static final Duration BETWEEN_CANCELS = Duration.ofMillis(200);

    private boolean ended;
    private boolean passed;

    public void cancelAfter(Duration time, Statement statement) {
        CompletableFuture.delayedExecutor(time.toMillis(), TimeUnit.MILLISECONDS)
                .execute(() -> cancel(statement));
    }

    public synchronized void end() {
        ended = true;
    }

    public synchronized boolean hasPassed() {
        return passed;
    }

    private synchronized void cancel(Statement statement) {
        if (ended) {
            return;
        }
        passed = true;
        try {
            statement.cancel();
        } catch (SQLException e) {
            // It is tried again, unless the statement ends meanwhile.
        }
        cancelAfter(BETWEEN_CANCELS, statement);
    }
}
