package dev.loadstar.run;

import dev.loadstar.stage.Survey;
import dev.loadstar.star.Star;
import dev.loadstar.state.State;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A build's one look at its sources. It can be taken early, and its failure then waits until there is a run to record it in. */
final class Look implements AutoCloseable {
    private final Function<State, Survey> surveying;
    private final BiFunction<Survey, State, Star> resolving;
    private @Nullable Survey survey;
    private @Nullable Star star;
    private @Nullable RuntimeException failure;

    Look(Function<State, Survey> surveying, BiFunction<Survey, State, Star> resolving) {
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

    Survey survey() {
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
        Survey open = survey;
        survey = null;
        if (open != null) {
            open.close();
        }
    }
}
