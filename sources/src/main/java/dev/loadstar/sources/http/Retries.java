package dev.loadstar.sources.http;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.base.text.Counts;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The waits between the tries of one HTTP request, while its server says that it is busy.
 *
 * <p>Failsafe 3.3.2 would replace only the counting. Tried with a wait of 3 s, it slept through a {@link Cancellation};
 * and under a limit of 2 s it asked again early, where a server's Retry-After must be kept or the request given up.
 */
public final class Retries {
    private static final Set<Integer> BUSY = Set.of(429, 503);
    private static final int MOST = 5;

    /** For all the waits together. A scroll that is kept alive for five minutes outlasts them. */
    private static final Duration BUDGET = Duration.ofMinutes(2);

    private static final Duration BETWEEN_CHECKS = Duration.ofMillis(50);

    private int made;
    private Duration waited = Duration.ZERO;
    private String outcome = "";

    /** Waits and returns true if the request is to be sent again, after an answer with this status and these headers. */
    public boolean awaitAnother(int status, @Nullable String retryAfter, @Nullable String serverDate) {
        if (!BUSY.contains(status)) {
            return false;
        }
        if (made == MOST) {
            outcome = ", and was still busy after " + MOST + " retries";
            return false;
        }
        Duration wait =
                asked(Objects.toString(retryAfter, "").strip(), serverDate).orElse(Duration.ofSeconds(1L << made));
        if (waited.plus(wait).compareTo(BUDGET) > 0) {
            outcome = ", and another wait of " + Counts.of(wait.toSeconds(), "second")
                    + " (Retry-After) would pass the " + BUDGET.toSeconds() + " that a request may wait";
            return false;
        }
        await(new CompletableFuture<>(), wait);
        waited = waited.plus(wait);
        made++;
        return true;
    }

    /** Why a busy server was given up, as a clause to follow its status. Empty for any other answer. */
    public String outcome() {
        return outcome;
    }

    private static Optional<Duration> asked(String value, @Nullable String serverDate) {
        if (value.matches("\\d{1,18}")) {
            return Optional.of(Duration.ofSeconds(Long.parseLong(value)));
        }
        // A date is on the server's clock, which may differ from ours.
        Instant now = Optional.ofNullable(serverDate).flatMap(Retries::date).orElseGet(Instant::now);
        return date(value).filter(now::isBefore).map(then -> Duration.between(now, then));
    }

    private static Optional<Instant> date(String text) {
        try {
            return Optional.of(DateTimeFormatter.RFC_1123_DATE_TIME.parse(text, Instant::from));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** Waits until the work has ended or the time is up, unless the build is cancelled first. */
    public static void await(CompletableFuture<?> work, Duration longest) {
        CountDownLatch ended = new CountDownLatch(1);
        var unused = work.whenComplete((result, failure) -> ended.countDown());
        long start = System.nanoTime();
        try {
            do {
                Cancellation.check();
            } while (System.nanoTime() - start < longest.toNanos()
                    && !ended.await(BETWEEN_CHECKS.toMillis(), TimeUnit.MILLISECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("The wait was interrupted.");
        }
    }
}
