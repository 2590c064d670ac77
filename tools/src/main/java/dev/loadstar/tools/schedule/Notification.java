package dev.loadstar.tools.schedule;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Breach;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Json;
import dev.loadstar.schedule.ScheduledRun;
import java.math.BigDecimal;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is told of a run. It never holds the error's message, which quotes rows. */
record Notification(String model, ScheduledRun run) {
    /** Only such names are passed on: they can be no mention, link, markup, path or URL. */
    private static final Pattern PLAIN = Pattern.compile("[a-z][a-z0-9_ ]{0,200}");

    Map<String, @Nullable Object> fields() {
        return Json.object(
                "text", text(),
                "status", run.status(),
                "model", name().orElse(null),
                "run", run.number().orElse(null),
                "exit_code", run.exitCode(),
                "fault",
                        run.fault()
                                .map(fault -> fault.name().toLowerCase(Locale.ROOT))
                                .orElse(null),
                "step", step().orElse(null),
                "attempts", run.attempts(),
                "started_at",
                        DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(
                                run.started().truncatedTo(ChronoUnit.SECONDS)),
                "seconds", BigDecimal.valueOf(run.took().toMillis(), 3),
                "broken", Lists.map(broken(), part -> Json.object("kind", kind(part), "names", part.names())));
    }

    String text() {
        String subject =
                "loadstar: the build" + name().map(name -> " of `" + name + "`").orElse("");
        Optional<Fault> fault = run.fault();
        if (fault.isEmpty()) {
            return subject + " has recovered"
                    + run.number().map(number -> " with run " + number).orElse("") + ".";
        }
        return subject + " failed" + step().map(step -> " at `" + step + "`").orElse("")
                + (run.attempts() > 1 ? " after " + run.attempts() + " attempts" : "") + ": " + cause(fault.get())
                + " (exit " + run.exitCode() + "). "
                + run.number()
                        .map(number -> "See `loadstar runs " + number + "`.")
                        .orElse("No run was recorded; see the scheduler's log.");
    }

    private String cause(Fault fault) {
        if (!broken().isEmpty()) {
            return broken().stream()
                    .map(Notification::phrase)
                    .collect(Collectors.joining(" and ", "the data broke ", ""));
        }
        return switch (fault) {
            case DATA -> "the data broke a rule of the model";
            case MODEL -> "the model is wrong, or its change was refused";
            case ENVIRONMENT -> "a file, a connection, a lock, the disk or memory failed";
        };
    }

    private List<Breach.Part> broken() {
        return run.failure().map(Breach::partsOf).orElse(List.of()).stream()
                .map(part -> new Breach.Part(part.kind(), Lists.filter(part.names(), PLAIN.asMatchPredicate())))
                .filter(part -> !part.names().isEmpty())
                .toList();
    }

    private static String phrase(Breach.Part part) {
        return "the " + kind(part) + " `" + String.join("`, `", part.names()) + "`";
    }

    private static String kind(Breach.Part part) {
        return part.kind().name().toLowerCase(Locale.ROOT);
    }

    private Optional<String> name() {
        return Optional.of(model).filter(PLAIN.asMatchPredicate());
    }

    private Optional<String> step() {
        return run.step().filter(PLAIN.asMatchPredicate());
    }
}
