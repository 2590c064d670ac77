package dev.loadstar.internal.stage;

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
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What staging would hold after a build, found without reading a row. A batch that is to come has no rows yet. */
public final class StagingForecast {
    private final SourceScanner survey;
    private final State state;
    private final StagingOptions options;
    private final Optional<Stager> stager;
    private final Map<String, List<StagedBatch>> batches;
    private final Map<String, List<String>> reads = new LinkedHashMap<>();
    private final Set<String> untouched;
    private long lastBatch;

    /** Refuses what staging would before it reads a row. A warehouse that is not there yet has no stager. */
    public StagingForecast(
            List<Staging> sources, SourceScanner survey, State state, StagingOptions options, Optional<Stager> stager) {
        this.survey = survey;
        this.state = state;
        this.options = options;
        this.stager = stager;
        batches = new HashMap<>(state.batches());
        untouched = new HashSet<>(state.relations());
        lastBatch = state.highestBatch();
        List<Staging> read = survey.toRead(sources);
        Retention.checkSelected(read, options);
        stager.ifPresent(existing -> existing.refuseLosses(sources, survey));
        read.stream()
                .sorted(Comparator.comparingInt(source -> survey.order().indexOf(source.name())))
                .forEach(this::foresee);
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
        Optional<StagingJob> job = stager.map(existing -> existing.job(staging, existing.surveyed(staging, survey)));
        List<StagedBatch> after = new ArrayList<>();
        if (job.isEmpty()) {
            ScannedSource source =
                    survey.queryOf(staging).isPresent() ? survey.of(staging).withContent("") : survey.of(staging);
            source.units().forEach(unit -> after.add(read(staging, unit, Optional.empty())));
        } else if (staging.growth() == IncrementalMode.WATERMARK) {
            // Only a read tells whether there are rows past the mark.
            after.addAll(job.get().stored());
            job.get().source().units().forEach(unit -> after.add(read(staging, unit, Optional.empty())));
        } else {
            boolean outdated = survey.queryOf(staging).stream()
                    .flatMap(query -> query.inputs().keySet().stream())
                    .anyMatch(input -> reads.containsKey(TableNames.staging(input)));
            for (BatchPlan.Entry entry :
                    BatchPlan.of(job.get(), options, new StagingLosses()).entries()) {
                after.add(entry.staged()
                        .filter(batch ->
                                !outdated || !entry.label().equals(entry.unit().name()))
                        .orElseGet(() -> read(staging, entry.unit(), entry.day())));
            }
        }
        batches.put(staging.name(), after);
        job.filter(next -> !next.table().isCurrent()
                        || next.damage().isAny()
                        || !after.equals(state.batchesOf(staging.name())))
                .ifPresent(next -> {
                    untouched.remove(staging.table().name());
                    new ShrinkGuard(next, state, options).checkUnits();
                    next.table().refuseObstacles();
                });
    }

    private StagedBatch read(Staging staging, Unit unit, Optional<LocalDate> day) {
        reads.computeIfAbsent(staging.table().name(), table -> new ArrayList<>())
                .add(unit.name());
        lastBatch++;
        return new StagedBatch(lastBatch, unit, lastBatch, "", "", List.of(), 0, 0, day);
    }
}
