package dev.loadstar.tools.schedule;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.model.Schedule;
import dev.loadstar.schedule.ScheduledRun;
import dev.loadstar.schedule.Scheduler;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Notifies of each failure, and of the first success after one. What goes wrong here is only a warning. */
final class Alerts {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** Stands for the warehouse while the model is too broken to say where that is. */
    private static final String UNKNOWN_WAREHOUSE = "";

    private final Job job;
    private final LastOutcomes outcomes;
    private final Scheduler.Listener listener;
    private String model = "";
    private String warehouse = UNKNOWN_WAREHOUSE;
    private Optional<URI> webhook = Optional.empty();
    private Optional<Schedule.Format> format = Optional.empty();
    private List<String> command = List.of();

    Alerts(Job job, LastOutcomes outcomes, Scheduler.Listener listener) {
        this.job = job;
        this.outcomes = outcomes;
        this.listener = listener;
    }

    /** A model with mistakes removes no recipient, since they must be told that it is broken. */
    void useRecipientsOf(Model read) {
        boolean valid = read.mistakes().isEmpty();
        if (!read.name().isEmpty()) {
            model = read.name();
        }
        setting("webhook", read.schedule().webhook())
                .filter(address -> valid || address.isPresent())
                .ifPresent(address -> webhook = address);
        setting("format", read.schedule().format())
                .filter(given -> valid || given.isPresent())
                .ifPresent(given -> format = given);
        setting("command", read.schedule().command())
                .filter(words -> valid || !words.isEmpty())
                .ifPresent(words -> command = words);
        try {
            warehouse = job.runs().get().warehouse().description();
        } catch (LoadstarException e) {
            warehouse = UNKNOWN_WAREHOUSE;
        }
    }

    private <T> Optional<T> setting(String key, Supplier<T> value) {
        try {
            return Optional.of(value.get());
        } catch (LoadstarException e) {
            listener.warned("`notify." + key + "` cannot be read. " + e.getMessage());
            return Optional.empty();
        }
    }

    /** @param first the number in the run history of the run's first recorded attempt */
    void after(ScheduledRun run, Optional<Long> first) {
        if (webhook.isEmpty() && command.isEmpty()) {
            return;
        }
        boolean failed = run.failure().isPresent();
        boolean wasBroken = outcomes.failed(UNKNOWN_WAREHOUSE).orElse(false);
        boolean due = failed
                || wasBroken
                || outcomes.failed(warehouse)
                        .orElseGet(() -> first.filter(this::followsFailure).isPresent());
        if (wasBroken) {
            outcomes.remember(UNKNOWN_WAREHOUSE, false);
        }
        outcomes.remember(warehouse, failed);
        if (due) {
            send(new Notification(model, run));
        }
    }

    /** A container may start with an empty folder each time, and then only the warehouse remembers. */
    private boolean followsFailure(long number) {
        try {
            return number > 1 && job.runs().get().followsFailure(number);
        } catch (LoadstarException e) {
            listener.warned("Cannot tell whether the run before this one failed. " + e.getMessage());
            return false;
        }
    }

    private void send(Notification notification) {
        String json = Json.write(notification.fields()) + "\n";
        try {
            if (webhook.isPresent()) {
                boolean teams = format.map(Schedule.Format.TEAMS::equals).orElse(TeamsCard.isWantedAt(webhook.get()));
                new Webhook(webhook.get(), TIMEOUT).post(teams ? Json.write(TeamsCard.message(notification)) : json);
            }
        } catch (IOException e) {
            listener.warned("The webhook was not notified: " + e.getMessage() + ".");
        }
        try {
            if (!command.isEmpty()) {
                new NotifyCommand(command, job.folder(), job.environment(), TIMEOUT).run(json);
            }
        } catch (IOException e) {
            listener.warned("The notify command failed: " + e.getMessage() + ".");
        }
    }
}
