package dev.loadstar.cli.command;

import dev.loadstar.Loadstar;
import dev.loadstar.cli.output.Console;
import dev.loadstar.cli.output.Results;
import dev.loadstar.cli.output.ScheduleText;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.schedule.ScheduledRun;
import dev.loadstar.schedule.Scheduler;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Builds on the model's schedule, with retries and notifications.",
            "Prints one line for each run, and goes on until Ctrl-C or SIGTERM."
        },
        footer = {"  loadstar schedule /srv/shop", "  loadstar schedule examples/shop --once"})
final class ScheduleCommand extends ProjectAction {
    @Option(names = "--once", order = 1, description = "Does one such run now, and exits with its code.")
    boolean once;

    @Option(
            names = "--state",
            order = 2,
            paramLabel = "FOLDER",
            description = "Where it notes that a run failed, to report the recovery. Default: .loadstar/schedule in"
                    + " the project.")
    @Nullable
    String state;

    @Override
    public void run(Console console) {
        Loadstar loadstar = open(console);
        Scheduler scheduler = loadstar.scheduler(Optional.ofNullable(state).map(Path::of), new Log(console, !once));
        if (once) {
            Optional<Throwable> failure = scheduler.once().failure();
            if (failure.isPresent()) {
                throw Failures.explain(failure.get());
            }
            return;
        }
        try {
            scheduler.run();
        } catch (CancellationException stopped) {
            console.messages().line("Stopped.");
        }
    }

    /** A run's line is a result, and all else a message. The error that ends {@code --once} is printed as any other. */
    private record Log(Console console, boolean printsErrors) implements Scheduler.Listener {
        @Override
        public void waiting(ZonedDateTime due) {
            console.messages().line("The next run is at " + ScheduleText.moment(due) + ".");
        }

        @Override
        public void retrying(ScheduledRun attempt, Duration backoff) {
            warned("Attempt " + attempt.attempts() + " failed; the next is in " + backoff.toSeconds() + " s. "
                    + Failures.explain(attempt.failure().orElseThrow()).getMessage());
        }

        @Override
        public void ended(ScheduledRun run) {
            try {
                console.results().line(ScheduleText.line(run));
                console.results().flush();
            } catch (Results.ReaderGone | LoadstarException unwritable) {
                // A log that is full or gone must stop neither the notification nor the next build.
                console.messages().line(ScheduleText.line(run));
            }
            if (printsErrors && !run.interrupted()) {
                run.failure()
                        .ifPresent(failure -> console.messages()
                                .error(Failures.explain(failure).getMessage()));
            }
        }

        /** {@code Messages.warned} would keep every warning for ever, and show none of them twice. */
        @Override
        public void warned(String message) {
            console.messages().line("warning: " + message.replace("\n", "\n  "));
        }
    }
}
