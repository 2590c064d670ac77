package dev.loadstar.failure;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets one thread stop the work of another: the running statement is cancelled, and the work unwinds as after a failure.
 *
 * <pre>{@code
 * Cancellation cancellation = new Cancellation();
 * Ledger ledger = cancellation.run(shop::build);   // and on another thread: cancellation.cancel()
 * }</pre>
 *
 * <p>The static methods are for the work itself, and for the threads that it starts. Outside {@link #run} nothing is
 * ever cancelled. Threads are not interrupted, since drivers ignore that, and files close under it.
 */
public final class Cancellation {
    /** A driver ignores a cancel that comes before the engine has begun, so it is repeated. */
    private static final Duration BETWEEN_CANCELS = Duration.ofMillis(100);

    /** After this many cancels the connection is aborted: a server may be gone, and not every fetch can be cancelled. */
    private static final int CANCELS_BEFORE_ABORT = 20;

    private static final ThreadLocal<@Nullable Scope> CURRENT = new InheritableThreadLocal<>();

    private final CompletableFuture<Boolean> requested = new CompletableFuture<>();
    private final Queue<Scope> scopes = new ConcurrentLinkedQueue<>();

    /** One call of {@link #run}. A pooled thread may keep it after its end. */
    private final class Scope {
        final Queue<Statement> statements = new ConcurrentLinkedQueue<>();
        final Cancellation owner = Cancellation.this;
        volatile boolean ended;

        boolean isStopping() {
            return isCancelled() && !ended;
        }
    }

    /**
     * Does the work on this thread. Work that was too far along to stop, such as a build in its commit, returns as usual.
     *
     * @throws CancellationException if it was stopped, once it has rolled back and cleaned up
     */
    public <T> T run(Supplier<T> work) {
        Scope outer = CURRENT.get();
        Scope scope = new Scope();
        scopes.add(scope);
        CURRENT.set(scope);
        try {
            check();
            return work.get();
        } catch (RuntimeException e) {
            checkAfter(e);
            throw e;
        } finally {
            scope.ended = true;
            scopes.remove(scope);
            CURRENT.set(outer);
        }
    }

    /** Stops the work that is running, and any that is run later. It returns at once. */
    public void cancel() {
        if (requested.complete(true)) {
            start(this::cancelStatements, "loadstar-cancel");
        }
    }

    public boolean isCancelled() {
        return requested.isDone();
    }

    private void cancelStatements() {
        for (int round = 0; !scopes.isEmpty(); round++) {
            boolean abort = round >= CANCELS_BEFORE_ABORT;
            for (Scope scope : scopes) {
                // A cancel may itself wait for a server that is gone.
                scope.statements.stream()
                        .filter(statement -> !isClosed(statement))
                        .forEach(statement -> start(() -> stop(statement, abort), "loadstar-cancel"));
            }
            LockSupport.parkNanos(BETWEEN_CANCELS.toNanos());
        }
    }

    private static void stop(Statement statement, boolean abort) {
        try {
            if (abort) {
                statement.getConnection().abort(Runnable::run);
            }
        } catch (SQLException | RuntimeException unsupported) {
            // An embedded engine has no connection to lose.
        }
        try {
            statement.cancel();
        } catch (SQLException | RuntimeException e) {
            // It is tried again, unless the statement ends meanwhile.
        }
    }

    /** Whether this thread's work is to stop. */
    public static boolean isRequested() {
        Scope scope = CURRENT.get();
        return scope != null && scope.isStopping();
    }

    /** Stops here, if that was asked for. Long loops call it now and then. */
    public static void check() {
        if (isRequested()) {
            throw new CancellationException("The work was cancelled.");
        }
    }

    /** The same after a failure, since a driver reports a cancelled statement as an error of its own. */
    public static void checkAfter(Exception failure) {
        if (isRequested() && !(failure instanceof CancellationException)) {
            CancellationException cancelled = new CancellationException("The work was cancelled.");
            cancelled.initCause(failure);
            throw cancelled;
        }
    }

    /** A new statement that is cancelled with this thread's work. */
    public static Statement statement(Connection connection) throws SQLException {
        check();
        return watch(connection.createStatement());
    }

    /** Cancels a statement with this thread's work, until it is closed. */
    public static <S extends Statement> S watch(S statement) {
        Scope scope = CURRENT.get();
        if (scope != null && !scope.ended) {
            scope.statements.removeIf(Cancellation::isClosed);
            scope.statements.add(statement);
        }
        return statement;
    }

    private static boolean isClosed(Statement statement) {
        try {
            return statement.isClosed();
        } catch (SQLException e) {
            return true;
        }
    }

    /** Work that may throw a checked exception. */
    public interface Cleaning<E extends Exception> {
        void run() throws E;
    }

    /** Cleans up, or finishes what cannot stop halfway, even though the work around it is cancelled. */
    public static <E extends Exception> void regardless(Cleaning<E> cleaning) throws E {
        Scope outer = CURRENT.get();
        CURRENT.remove();
        try {
            cleaning.run();
        } finally {
            CURRENT.set(outer);
        }
    }

    /**
     * Runs work that cannot be interrupted, such as a read from the network, on another thread. After a cancel this returns
     * at once by throwing, and the work goes on until its own next {@link #check}.
     */
    public static void abandonable(Runnable work) {
        Scope scope = CURRENT.get();
        if (scope == null || scope.ended) {
            work.run();
            return;
        }
        CompletableFuture<Void> done = CompletableFuture.runAsync(
                // Its own scope outlasts the one that is waiting for it.
                () -> scope.owner.run(() -> {
                    work.run();
                    return true;
                }),
                task -> start(task, "loadstar-wait"));
        try {
            CompletableFuture.anyOf(done, scope.owner.requested).get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("The wait was interrupted.");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new CompletionException(e.getCause());
        }
        check();
    }

    private static void start(Runnable task, String name) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
    }
}
