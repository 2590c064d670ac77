package dev.loadstar.internal.stage;

import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.stage.scan.Retention;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.stage.scan.SourceScanner;
import dev.loadstar.internal.stage.scan.StagingOptions;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.source.Unit;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What staging would hold after a build, found without reading a row. A batch that is to come has no rows yet. */
public final class StagingForecast {
    private final SourceScanner scanner;
    private final State state;
    private final Optional<Session> session;

    private final Optional<StagingTasks> tasks;
    private final Map<String, List<StagedBatch>> batches;
    private final Map<String, List<String>> reads = new LinkedHashMap<>();
    private final Set<String> untouched;
    private long lastBatch;

    /** Refuses what staging would before it reads a row. There is no session if the warehouse has not been built. */
    public StagingForecast(
            List<Staging> sources,
            SourceScanner scanner,
            State state,
            StagingOptions options,
            Optional<Session> session) {
        this.scanner = scanner;
        this.state = state;
        this.session = session;

        tasks = session.map(open -> new StagingTasks(open, state, scanner, options));
        batches = new HashMap<>(state.batches());
        untouched = new HashSet<>(state.relations());
        lastBatch = state.highestBatch();
        List<Staging> read = scanner.toRead(sources);
        Retention.checkSelected(read, options);
        tasks.ifPresent(existing -> new LossCheck(existing, state, scanner).refuse(sources, options));
        scanner.inOrder(read).forEach(this::foresee);
    }

    public State state() {
        return new State(state.shapes(), state.published(), batches, state.relations());
    }

    /** By staging table, the units that would be read into it. */
    public Map<String, List<String>> reads() {
        return reads;
    }

    /** The warehouse's tables that staging would leave as they are. */
    public Set<String> untouched() {
        return untouched;
    }

    private void foresee(Staging staging) {
        Optional<StagingTask> task = tasks.map(existing -> existing.of(staging));
        List<StagedBatch> after = new ArrayList<>();
        if (task.isEmpty()) {
            ScannedSource source =
                    scanner.queryOf(staging).isPresent() ? scanner.of(staging).withContent("") : scanner.of(staging);
            source.units().forEach(unit -> after.add(read(staging, unit, Optional.empty())));
        } else if (staging.transform().isPresent()) {
            TransformStaging transform = new TransformStaging(
                    session.orElseThrow(), task.get(), scanner.queryOf(staging).orElseThrow(), state);
            boolean idle = transform.isIdle() && !readsNewRows(staging);
            if (idle || transform.isRevisable()) {
                after.addAll(task.get().stored());
            }
            if (!idle) {
                after.add(read(staging, task.get().source().units().get(0), Optional.empty()));
            }
        } else if (staging.mode() == IncrementalMode.WATERMARK) {
            // Only a read tells whether there are rows past the mark.
            after.addAll(task.get().stored());
            task.get().source().units().forEach(unit -> after.add(read(staging, unit, Optional.empty())));
        } else {
            boolean outdated = readsNewRows(staging);
            for (BatchPlan.Entry entry : new BatchPlan(task.get()).entries()) {
                after.add(entry.staged()
                        .filter(batch -> !outdated || !entry.isPresent())
                        .orElseGet(() -> read(staging, entry.unit(), entry.day())));
            }
        }
        batches.put(staging.name(), after);
        task.filter(next -> !next.table().isCurrent()
                        || next.edits().isAny()
                        || !after.equals(state.batchesOf(staging.name())))
                .ifPresent(next -> {
                    untouched.remove(staging.table().name());
                    new ShrinkGuard(next, state).checkUnits();
                    next.table().refuseObstacles();
                });
    }

    private boolean readsNewRows(Staging staging) {
        return staging.inputs().stream().anyMatch(input -> reads.containsKey(TableNames.staging(input)));
    }

    private StagedBatch read(Staging staging, Unit unit, Optional<LocalDate> day) {
        reads.computeIfAbsent(staging.table().name(), table -> new ArrayList<>())
                .add(unit.name());
        lastBatch++;
        return new StagedBatch(lastBatch, unit, lastBatch, "", "", List.of(), 0, 0, day);
    }
}
