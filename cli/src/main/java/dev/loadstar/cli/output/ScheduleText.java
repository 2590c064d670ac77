package dev.loadstar.cli.output;

import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.schedule.ScheduledRun;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** The scheduler's log. */
public final class ScheduleText {
    private ScheduleText() {}

    public static String moment(ZonedDateTime time) {
        return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.truncatedTo(ChronoUnit.SECONDS));
    }

    /** Such as {@code 2024-03-04T02:30:00+01:00 ok: run 7, 1.20 s, 53 rows read}. */
    public static String line(ScheduledRun run) {
        List<String> parts = new ArrayList<>();
        parts.add(run.number().map(number -> "run " + number).orElse("no run recorded"));
        parts.add(Amounts.seconds(run.took()));
        run.ledger().ifPresent(ledger -> parts.add(Counts.of(read(ledger), "row") + " read"));
        if (run.attempts() > 1) {
            parts.add(Counts.of(run.attempts(), "attempt"));
        }
        if (run.failure().isPresent() && !run.interrupted()) {
            parts.add("exit " + run.exitCode()
                    + run.step().map(step -> " at " + step).orElse(""));
        }
        return Printable.oneLine(
                Secrets.mask(moment(run.started()) + " " + run.status() + ": " + String.join(", ", parts)));
    }

    private static long read(Ledger ledger) {
        return ledger.tables().stream()
                .filter(Ledger.Staged.class::isInstance)
                .mapToLong(Ledger.Entry::read)
                .sum();
    }
}
