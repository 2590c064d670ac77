package dev.loadstar.internal.engine.store;

import dev.loadstar.internal.base.text.Json;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.type.Type;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One run's rows in {@code loadstar_runs} and {@code loadstar_steps}. Times are in UTC. */
public record RunLog(Session session, long run, String model, LocalDateTime started) {
    /** Starts the next run, and commits. The caller holds the lock, so any run still marked as running was killed. */
    public static RunLog start(Session session, String model) {
        long last = 0;
        ControlRows runs = new ControlRows(session, ControlTable.RUNS);
        for (ControlRows.Entry run : runs.where(
                Sql.of("status = 'running' or run = (select max(r.run) from {} r)", ControlTable.RUNS.table()))) {
            last = Math.max(last, run.number("run"));
            if (run.text("status").equals("running")) {
                runs.replace(run.with(Map.of("status", "interrupted")));
            }
        }
        RunLog log = new RunLog(session, last + 1, model, now());
        runs.replace(log.run(), model, "running", log.started(), null, null, null);
        session.commit();
        session.warehouse().exclusiveAccess().leaveNote(log.run() + " " + log.started());
        return log;
    }

    /** What {@link #start} tells readers whom the build keeps out of the warehouse. */
    public record Announcement(long run, LocalDateTime started) {
        public static Announcement parse(String note) {
            String[] words = note.split(" ", 2);
            return new Announcement(Long.parseLong(words[0]), LocalDateTime.parse(words[1]));
        }
    }

    /** The number of the last run; 0 if there was none. */
    public static long last(Session session) {
        return session.number(Sql.of("select max(r.run) from {} r", ControlTable.RUNS.table()));
    }

    /** The name of the model that last published here. */
    public static Optional<String> owner(Session session) {
        Sql query = Sql.of(
                "select r.model from {} r where r.status = 'ok' order by r.run desc limit 1",
                ControlTable.RUNS.table());
        return session.query(query, List.of(Type.TEXT)).stream().findFirst().map(row -> row.text(0));
    }

    /** Records the outcome: a step for each table of the ledger and each other piece of work. */
    public void finish(Ledger ledger, Optional<String> error) {
        end(error.isPresent() ? "failed" : "ok", ledger, error);
    }

    /** The same for a run that was only to stage. It is not "ok", which is kept for one that published. */
    public void finishStaging(Ledger ledger) {
        end("staged", ledger, Optional.empty());
    }

    /** The same for a run that was cancelled. */
    public void interrupt(Ledger ledger) {
        end("interrupted", ledger, Optional.empty());
    }

    private void end(String status, Ledger ledger, Optional<String> error) {
        String message = error.map(text -> text.replace("\0", "")).orElse(null);
        new ControlRows(session, ControlTable.RUNS)
                .replace(run, model, status, started, now(), seconds(ledger.took()), message);
        Map<String, Ledger.Entry> entries = new LinkedHashMap<>();
        ledger.tables().forEach(entry -> entries.put(Ledger.stepOf(entry.table()), entry));
        List<@Nullable Object[]> steps = new ArrayList<>();
        for (Ledger.Timing timing : ledger.steps()) {
            steps.add(step(steps.size() + 1L, timing.step(), timing.took(), entries.remove(timing.step())));
        }
        for (Ledger.Entry untouched : entries.values()) {
            steps.add(step(steps.size() + 1L, "keep " + untouched.table(), Duration.ZERO, untouched));
        }
        new ControlRows(session, ControlTable.STEPS).insertAll(steps);
    }

    private @Nullable Object[] step(long step, String name, Duration took, Ledger.@Nullable Entry entry) {
        Map<String, Object> counts = entry == null ? Map.of() : entry.counts();
        return new @Nullable Object[] {
            run,
            step,
            name,
            entry == null ? null : entry.table(),
            seconds(took),
            counts.get("rows"),
            counts.get("read"),
            counts.get("loaded"),
            entry instanceof Ledger.Loaded loaded ? Long.valueOf(loaded.filteredInAll()) : null,
            counts.get("duplicates"),
            counts.get("rejected"),
            counts.get("merged"),
            entry == null ? null : Json.write(counts)
        };
    }

    private static double seconds(Duration duration) {
        return duration.toMillis() / 1000.0;
    }

    private static LocalDateTime now() {
        return LocalDateTime.now(ZoneOffset.UTC).truncatedTo(ChronoUnit.MICROS);
    }
}
