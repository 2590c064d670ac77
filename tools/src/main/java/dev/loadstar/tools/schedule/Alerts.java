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
    private final LastOutcomes memory;
    private final Scheduler.Listener listener;
    private String model = "";
    private String warehouse = UNKNOWN_WAREHOUSE;
    private Optional<URI> webhook = Optional.empty();
    private Optional<Schedule.Format> format = Optional.empty();
    private List<String> command = List.of();

    Alerts(Job job, LastOutcomes memory, Scheduler.Listener listener) {
        this.job = job;
        this.memory = memory;
        this.listener = listener;
    }

    /** Takes the model's recipients. A broken edit removes none, since they are to hear of it. */
    void follow(Model read) {
        boolean sound = read.mistakes().isEmpty();
        if (!read.name().isEmpty()) {
            model = read.name();
        }
        setting("webhook", read.schedule().webhook())
                .filter(address -> sound || address.isPresent())
                .ifPresent(address -> webhook = address);
        setting("format", read.schedule().format())
                .filter(given -> sound || given.isPresent())
                .ifPresent(given -> format = given);
        setting("command", read.schedule().command())
                .filter(words -> sound || !words.isEmpty())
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

    /** Takes the number of the run's first attempt that was recorded. */
    void after(ScheduledRun run, Optional<Long> first) {
        if (webhook.isEmpty() && command.isEmpty()) {
            return;
        }
        boolean failed = run.failure().isPresent();
        boolean wasBroken = memory.failed(UNKNOWN_WAREHOUSE).orElse(false);
        boolean due = failed
                || wasBroken
                || memory.failed(warehouse)
                        .orElseGet(() -> first.filter(this::followsFailure).isPresent());
        if (wasBroken) {
            memory.remember(UNKNOWN_WAREHOUSE, false);
        }
        memory.remember(warehouse, failed);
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
