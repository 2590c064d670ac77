package dev.loadstar.schedule;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.ledger.Ledger;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/**
 * How one scheduled build ended, after its retries.
 *
 * @param number that of the last attempt in the run history; empty if it did not get as far as the warehouse
 * @param step the one that failed
 * @param ledger present after a success
 */
public record ScheduledRun(
        ZonedDateTime started,
        Duration took,
        int attempts,
        Optional<Long> number,
        Optional<String> step,
        Optional<Ledger> ledger,
        Optional<Throwable> failure) {
    /** A failure that is no {@link LoadstarException}, such as a full heap, counts as the environment's. */
    public Optional<Fault> fault() {
        return failure.map(thrown -> thrown instanceof LoadstarException known ? known.fault() : Fault.ENVIRONMENT);
    }

    public int exitCode() {
        return fault().map(Fault::exitCode).orElse(0);
    }

    public boolean interrupted() {
        return failure.filter(CancellationException.class::isInstance).isPresent();
    }

    /** As in the run history: ok, failed or interrupted. */
    public String status() {
        return failure.isEmpty() ? "ok" : interrupted() ? "interrupted" : "failed";
    }
}
