package dev.loadstar.schedule;

import java.time.Duration;
import java.time.ZonedDateTime;

/** Builds as the model's {@code schedule} says, one build at a time, on the calling thread. Not thread-safe. */
public abstract class Scheduler {
    /** Hears what the scheduler does. */
    public interface Listener {
        /** It starts to wait, or the model's schedule has changed. */
        default void waiting(ZonedDateTime due) {}

        default void retrying(ScheduledRun attempt, Duration backoff) {}

        default void ended(ScheduledRun run) {}

        /** A build's warning, or a notification that failed. */
        default void warned(String message) {}
    }

    /**
     * Builds at each time of the schedule, until a {@code Cancellation} stops it. Times that pass during a build are
     * skipped; those that pass while the machine sleeps make one build.
     *
     * @throws dev.loadstar.failure.LoadstarException only at the start, if the model or its schedule is wrong
     */
    public abstract void run();

    /**
     * One build now, with its retries and its notification. A failure is returned, not thrown.
     *
     * @throws java.util.concurrent.CancellationException if it was stopped, of which nobody is notified
     */
    public abstract ScheduledRun once();
}
