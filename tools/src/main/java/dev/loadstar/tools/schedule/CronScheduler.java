package dev.loadstar.tools.schedule;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.model.Cron;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.Schedule;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import dev.loadstar.schedule.ScheduledRun;
import dev.loadstar.schedule.Scheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.concurrent.CancellationException;

/**
 * Waits for each time of the model's {@code cron}, builds, retries, and notifies.
 *
 * <p>The retries are a plain loop. Failsafe 3.3.2 (144 kB, and about 80 ms for the first call in a new JVM) would need as
 * many lines of policy as the loop has, and it waits in {@code Thread.sleep}, which a {@link Cancellation} does not end.
 */
public final class CronScheduler extends Scheduler {
    /** Waits are short, so that a suspended machine, a clock that was set and an edited model are soon noticed. */
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);

    /** A clock that goes back by more was wrong, and the schedule starts afresh. */
    private static final Duration LARGEST_STEP_BACK = Duration.ofHours(3);

    private static final Duration FIRST_BACKOFF = Duration.ofSeconds(5);
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(5);

    private final Job job;
    private final Listener listener;
    private final Time time;
    private final Alerts alerts;

    /** The last version that could be parsed as YAML. It may have mistakes. */
    private Optional<Model> model = Optional.empty();

    /** @param state the folder in which it notes, for later processes, whether the last run failed */
    public CronScheduler(Job job, Path state, Listener listener, Time time) {
        this.job = job;
        this.listener = listener;
        this.time = time;
        alerts = new Alerts(job, new LastOutcomes(state, listener), listener);
    }

    @Override
    public void run() {
        Timetable timetable = firstTimetable();
        // Every time of the schedule up to this moment has been built or skipped.
        Instant handled = time.now();
        listener.waiting(timetable.firstAfter(handled).atZone(timetable.zone()));
        while (true) {
            Cancellation.check();
            Instant now = time.now();
            if (now.isBefore(handled.minus(LARGEST_STEP_BACK))) {
                handled = now;
            }
            Instant due = timetable.firstAfter(handled);
            if (now.isBefore(due)) {
                handled = later(handled, now);
                Timetable edited = reread(timetable);
                if (edited.firstAfter(handled).equals(due)) {
                    time.sleep(shorter(Duration.between(now, due), LONGEST_WAIT));
                } else {
                    listener.waiting(edited.firstAfter(handled).atZone(edited.zone()));
                }
                timetable = edited;
            } else {
                once();
                handled = later(due, time.now());
            }
        }
    }

    private Timetable firstTimetable() {
        Model first = job.model().get();
        first.mistakes().failIfAny();
        Cron cron = first.schedule()
                .cron()
                .get()
                .orElseThrow(() -> Fault.MODEL.failure(
                        "The model does not say when to build. Add a line such as schedule: {cron: \"30 2 * * *\"},"
                                + " or build now with --once."));
        // A variable that is not set is better found now than on the night of the first failure.
        Object unused = first.schedule().retries().get();
        unused = first.schedule().webhook().get();
        unused = first.schedule().format().get();
        unused = first.schedule().command().get();
        model = Optional.of(first);
        alerts.useRecipientsOf(first);
        return new Timetable(cron, first.timezone());
    }

    /** A model with mistakes leaves the times as they were, so that its runs take place, fail and are reported. */
    private Timetable reread(Timetable known) {
        readModel();
        try {
            return model.filter(read -> read.mistakes().isEmpty())
                    .flatMap(read -> read.schedule().cron().get().map(cron -> new Timetable(cron, read.timezone())))
                    .orElse(known);
        } catch (LoadstarException e) {
            return known;
        }
    }

    private void readModel() {
        try {
            model = Optional.of(job.model().get());
        } catch (LoadstarException e) {
            // The next build fails with the same message.
        }
    }

    @Override
    public ScheduledRun once() {
        readModel();
        model.ifPresent(alerts::useRecipientsOf);
        int retries = retries();
        ZonedDateTime started = time.now().atZone(model.map(Model::timezone).orElse(ZoneOffset.UTC));
        long begun = System.nanoTime();
        ScheduledRun run = new Attempt().make(started, begun, 1);
        Optional<Long> first = run.number();
        Duration backoff = FIRST_BACKOFF;
        while (run.attempts() <= retries && !run.interrupted() && run.exitCode() == Fault.ENVIRONMENT.exitCode()) {
            listener.retrying(run, backoff);
            time.sleep(backoff);
            backoff = shorter(backoff.multipliedBy(2), LONGEST_BACKOFF);
            run = new Attempt().make(started, begun, run.attempts() + 1);
            first = first.or(run::number);
        }
        listener.ended(run);
        if (run.failure().orElse(null) instanceof CancellationException stopped) {
            throw stopped;
        }
        alerts.after(run, first);
        return run;
    }

    private int retries() {
        try {
            return model.map(Model::schedule).orElse(Schedule.NONE).retries().get();
        } catch (LoadstarException e) {
            listener.warned("`retries` is left at " + Schedule.DEFAULT_RETRIES + ". " + e.getMessage());
            return Schedule.DEFAULT_RETRIES;
        }
    }

    private static Instant later(Instant one, Instant other) {
        return one.isAfter(other) ? one : other;
    }

    private static Duration shorter(Duration one, Duration other) {
        return one.compareTo(other) < 0 ? one : other;
    }

    /** One build, followed to learn its number and the step that fails. */
    private final class Attempt implements Progress {
        private volatile Optional<Long> number = Optional.empty();
        private volatile Optional<String> step = Optional.empty();

        ScheduledRun make(ZonedDateTime started, long begun, int count) {
            Optional<Ledger> ledger = Optional.empty();
            Optional<Throwable> failure = Optional.empty();
            try {
                ledger = Optional.of(job.build().apply(this));
            } catch (RuntimeException | Error thrown) {
                failure = Optional.of(
                        Cancellation.isRequested() ? new CancellationException("The work was cancelled.") : thrown);
            }
            return new ScheduledRun(
                    started, Duration.ofNanos(System.nanoTime() - begun), count, number, step, ledger, failure);
        }

        @Override
        public void recorded(long run) {
            number = Optional.of(run);
        }

        @Override
        public void started(String name) {
            step = Optional.of(name);
        }

        @Override
        public void finished(String name, Duration took) {
            step = Optional.empty();
        }

        @Override
        public void warned(String message) {
            listener.warned(message);
        }
    }
}
