package dev.loadstar.internal.base;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Gathers a build's ledger as it goes, and passes its progress on. */
public final class Journal {
    private final String backend;
    private final String warehouse;
    private final Progress progress;
    private final long start = System.nanoTime();
    private final List<Ledger.Entry> tables = new ArrayList<>();
    private final List<Ledger.Entry> kept = new ArrayList<>();
    private final List<Ledger.Timing> steps = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final Set<Failure> failures = new HashSet<>();

    private record Failure(String table, String check) {}

    public Journal(String backend, String warehouse, Progress progress) {
        this.backend = backend;
        this.warehouse = warehouse;
        this.progress = progress;
    }

    public Progress progress() {
        return progress;
    }

    /** Does one step's work, and times it. */
    public void step(String name, Runnable work) {
        Cancellation.check();
        long begun = System.nanoTime();
        progress.started(name);
        try {
            work.run();
        } finally {
            steps.add(new Ledger.Timing(name, Duration.ofNanos(System.nanoTime() - begun)));
        }
        progress.finished(name, steps.get(steps.size() - 1).took());
    }

    public void add(Ledger.Entry entry) {
        tables.add(entry);
    }

    /** Lists a table that this build leaves out, after the others. */
    public void keep(Ledger.Entry entry) {
        kept.add(entry);
    }

    public void warn(String message) {
        String masked = Secrets.mask(message);
        warnings.add(masked);
        progress.warned(masked);
    }

    /** Warns that a table fails one of the model's checks. */
    public void warnOfCheck(String table, String check, String message) {
        failures.add(new Failure(table, check));
        warn(message);
    }

    public boolean hasFailed(String table, String check) {
        return failures.contains(new Failure(table, check));
    }

    public Ledger ledger() {
        return new Ledger(
                backend,
                warehouse,
                Duration.ofNanos(System.nanoTime() - start),
                Stream.concat(tables.stream(), kept.stream()).toList(),
                List.copyOf(steps),
                List.copyOf(warnings));
    }

    /** The ledger of a build that published nothing: only staging stands. */
    public Ledger abandoned() {
        kept.clear();
        tables.removeIf(entry -> entry instanceof Ledger.Loaded);
        return ledger();
    }
}
