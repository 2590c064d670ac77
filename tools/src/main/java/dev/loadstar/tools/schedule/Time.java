package dev.loadstar.tools.schedule;

import dev.loadstar.failure.Cancellation;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CancellationException;

/** The wall clock, which may jump, and a way to wait. */
public interface Time {
    Time REAL = new Time() {
        @Override
        public Instant now() {
            return Instant.now();
        }

        @Override
        public void sleep(Duration duration) {
            Cancellation.abandonable(() -> {
                try {
                    Thread.sleep(duration.toMillis() + 1);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new CancellationException("The wait was interrupted.");
                }
            });
        }
    };

    Instant now();

    /** Throws a {@link CancellationException} as soon as the work is cancelled. */
    void sleep(Duration duration);
}
