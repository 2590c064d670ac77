package dev.loadstar.internal.run;

import dev.loadstar.internal.base.Futures;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.stage.scan.SourceScanner;
import dev.loadstar.internal.state.State;
import java.time.LocalDateTime;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A build's one scan of its sources' columns. It can be taken early, and its failure then waits until there is a run to record it in. */
final class SchemaScan implements AutoCloseable {
    private final Build build;
    private final Session session;
    private final LocalDateTime asOf;
    private final Journal journal;
    private @Nullable SourceScanner scanner;
    private @Nullable Star star;
    private @Nullable RuntimeException failure;

    SchemaScan(Build build, Session session, LocalDateTime asOf, Journal journal) {
        this.build = build;
        this.session = session;
        this.asOf = asOf;
        this.journal = journal;
    }

    /** Scans while {@code work} runs on another thread. The scan assumes an empty warehouse, so the work must make no model's table. */
    void scanDuring(Runnable work) {
        CompletableFuture<Void> other =
                CompletableFuture.runAsync(work, task -> new Thread(task, "loadstar-setup").start());
        try {
            take(State.EMPTY);
        } finally {
            Futures.join(other);
        }
    }

    /** The whole star. */
    Star star(State state) {
        if (scanner == null) {
            take(state);
        }
        if (failure != null) {
            throw failure;
        }
        return Objects.requireNonNull(star);
    }

    SourceScanner scanner() {
        return Objects.requireNonNull(scanner);
    }

    private void take(State state) {
        scanner = build.scanner(session, state, asOf);
        try {
            star = build.resolve(scanner, Optional.of(session), state, journal::warn);
        } catch (RuntimeException e) {
            failure = e;
        }
    }

    @Override
    public void close() {
        SourceScanner open = scanner;
        scanner = null;
        if (open != null) {
            open.close();
        }
    }
}
