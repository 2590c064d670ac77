package dev.loadstar.internal.run;

import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.stage.scan.SourceScanner;
import dev.loadstar.internal.state.State;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A build's one look at its sources. It can be taken early, and its failure then waits until there is a run to record it in. */
final class SchemaScan implements AutoCloseable {
    private final Function<State, SourceScanner> surveying;
    private final BiFunction<SourceScanner, State, Star> resolving;
    private @Nullable SourceScanner survey;
    private @Nullable Star star;
    private @Nullable RuntimeException failure;

    SchemaScan(Function<State, SourceScanner> surveying, BiFunction<SourceScanner, State, Star> resolving) {
        this.surveying = surveying;
        this.resolving = resolving;
    }

    /** Looks while other work, which must leave the warehouse with no tables of a model, runs on a second thread. */
    void takeBeside(Runnable work) {
        CompletableFuture<Void> other =
                CompletableFuture.runAsync(work, task -> new Thread(task, "loadstar-setup").start());
        try {
            take(State.EMPTY);
        } finally {
            await(other);
        }
    }

    private static void await(CompletableFuture<Void> other) {
        try {
            other.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** The whole star. */
    Star star(State state) {
        if (survey == null) {
            take(state);
        }
        if (failure != null) {
            throw failure;
        }
        return Objects.requireNonNull(star);
    }

    SourceScanner survey() {
        return Objects.requireNonNull(survey);
    }

    private void take(State state) {
        survey = surveying.apply(state);
        try {
            star = resolving.apply(survey, state);
        } catch (RuntimeException e) {
            failure = e;
        }
    }

    @Override
    public void close() {
        SourceScanner open = survey;
        survey = null;
        if (open != null) {
            open.close();
        }
    }
}
