package dev.loadstar.internal.stage.scan;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.base.Futures;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/** Runs a few sources' work at a time on other threads. Closing it stops what is left, and waits for that. */
final class Background implements AutoCloseable {
    /** It bounds the memory, and the connections that a server is asked for. */
    static final int THREADS = 4;

    /** Its own, since the work must also stop when the build fails. */
    private final Cancellation cancellation = new Cancellation();

    private final List<CompletableFuture<?>> started = new ArrayList<>();
    private final ExecutorService threads = Executors.newFixedThreadPool(THREADS, Futures.daemons("loadstar-source"));

    /** Starts work, which is heard through {@code progress} only once its result is asked for. */
    <T> Supplier<T> start(HeldProgress progress, Supplier<T> work) {
        progress.hold();
        CompletableFuture<T> result = CompletableFuture.supplyAsync(() -> cancellation.run(work), threads);
        started.add(result);
        return () -> {
            progress.release();
            return await(result);
        };
    }

    /** The same for work without a result. Running what this returns waits for it. */
    Runnable start(HeldProgress progress, Runnable work) {
        Supplier<Boolean> done = start(progress, () -> {
            work.run();
            return true;
        });
        return () -> Objects.requireNonNull(done.get());
    }

    private static <T> T await(CompletableFuture<T> result) {
        if (!result.isDone()) {
            Cancellation.abandonable(() -> waitFor(result));
        }
        return Futures.join(result);
    }

    private static void waitFor(CompletableFuture<?> result) {
        result.handle((value, failure) -> true).join();
    }

    @Override
    public void close() {
        if (!started.stream().allMatch(CompletableFuture::isDone)) {
            cancellation.cancel();
            started.forEach(Background::waitFor);
        }
        threads.shutdown();
    }
}
