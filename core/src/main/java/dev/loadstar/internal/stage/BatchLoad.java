package dev.loadstar.internal.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSource;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.source.Unit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Gives a staging table the batches of an {@link BatchPlan}. */
final class BatchLoad {
    private static final int MOST_NAMED = 10;

    private final StagingJob job;
    private List<BatchPlan.Entry> entries;
    private final UnitLoad units;

    private List<StagedBatch> stale = List.of();

    /** By old id, the new one of rows that stay under another name or in another order. */
    private final Map<Long, Long> moved = new LinkedHashMap<>();

    BatchLoad(StagingJob job, BatchPlan arrangement, UnitLoad units) {
        this.job = job;
        this.units = units;

        entries = arrangement.entries();
        arrange();
    }

    private void arrange() {
        entries = entries.stream()
                .map(entry -> isPresent(entry) && units.conventions().isOverturned(entry.unit())
                        ? new BatchPlan.Entry(entry.unit(), entry.day(), entry.label(), Optional.empty())
                        : entry)
                .toList();
        moved.clear();
        Set<Long> kept = new HashSet<>();
        long place = 0;
        for (int i = 0; i < entries.size(); i++) {
            BatchPlan.Entry entry = entries.get(i);
            if (entry.staged().isPresent()) {
                StagedBatch batch = entry.staged().get();
                kept.add(batch.id());
                if (batch.ordinal() > place
                        && !job.damage().has(batch)
                        && batch.unit().name().equals(entry.unit().name())) {
                    place = batch.ordinal();
                } else {
                    moved.put(batch.id(), newId(i));
                }
            }
        }
        stale = job.stored().stream()
                .filter(batch -> !kept.contains(batch.id()))
                .toList();
    }

    private static boolean isPresent(BatchPlan.Entry entry) {
        return entry.label().equals(entry.unit().name());
    }

    private long newId(int index) {
        return job.lastBatch() + index + 1;
    }

    /** Whether the table is as it should be. */
    boolean isIdle() {
        return job.table().isCurrent()
                && job.before().growth() == job.staging().growth()
                && !job.damage().isAny()
                && stale.isEmpty()
                && moved.isEmpty()
                && entries.stream().allMatch(entry -> entry.staged().isPresent());
    }

    /** Takes what to do while the old rows are still there. */
    StagingJob.Done run(Runnable first) {
        warnOfOutdated();
        if (isIdle()) {
            return fill(ReadMode.FAST);
        }
        StagingJob.Done done = units.paced(pace -> {
            arrange();
            units.conventions().begin(units(true), units(false), pace);
            first.run();
            if (startsOver()) {
                job.table().recreate();
            } else {
                if (job.damage().strays()) {
                    job.table().keepOnly(job.stored());
                }
                job.table().reshape(stale);
                job.table().renumber(moved);
            }
            return fill(pace);
        });
        if (job.staging().growth() != IncrementalMode.WHOLE || entries.size() > 1) {
            units.conventions().save(done.batches());
        }
        if (job.staging().growth() != IncrementalMode.WHOLE) {
            job.table().indexBatches(startsOver());
        }
        job.table().analyze(done.read(), done.rows());
        return done;
    }

    private boolean startsOver() {
        return stale.size() == job.stored().size();
    }

    private List<Unit> units(boolean staged) {
        return entries.stream()
                .filter(entry -> entry.staged().isPresent() == staged)
                .map(BatchPlan.Entry::unit)
                .toList();
    }

    /** The columns of an archived batch that an earlier release read in another way. */
    private List<String> outdated(BatchPlan.Entry entry) {
        return entry.staged()
                .filter(batch -> !isPresent(entry) && batch.rows() > 0)
                .map(batch -> job.source().imprintOf(entry.label()).outdatedIn(batch))
                .orElse(List.of());
    }

    private void warnOfOutdated() {
        List<String> labels = new ArrayList<>();
        Set<String> columns = new TreeSet<>();
        for (BatchPlan.Entry entry : entries) {
            List<String> outdated = outdated(entry);
            if (!outdated.isEmpty()) {
                labels.add(entry.unit().name()
                        + entry.day().map(day -> " as of " + day).orElse(""));
                columns.addAll(outdated);
            }
        }
        if (!labels.isEmpty()) {
            String more = labels.size() > MOST_NAMED ? " and " + (labels.size() - MOST_NAMED) + " more" : "";
            units.warnOfOutdated(
                    String.join(", ", labels.subList(0, Math.min(labels.size(), MOST_NAMED))) + more, columns);
        }
    }

    private StagingJob.Done fill(ReadMode pace) {
        ScannedSource source = job.source();
        List<StagedBatch> batches = new ArrayList<>();
        long read = 0;
        long rejected = 0;
        for (int i = 0; i < entries.size(); i++) {
            BatchPlan.Entry entry = entries.get(i);
            long id = newId(i);
            UnitLoad.Count count;
            if (entry.staged().isPresent()) {
                StagedBatch batch = entry.staged().get();
                id = moved.getOrDefault(batch.id(), batch.id());
                count = new UnitLoad.Count(job.damage().rowsOf(batch), batch.rejected());
            } else {
                count = units.rows(job.staging().table().name(), entry.unit(), id, Optional.empty(), pace);
                read += count.rows() + count.rejected();
                rejected += count.rejected();
            }
            // Rows that could not be read again keep their reader, so that they are if their file returns.
            String reader = entry.staged()
                    .map(batch -> outdated(entry).isEmpty() ? batch.reader() : batch.reader() + " outdated")
                    .orElse(source.reader());
            batches.add(new StagedBatch(
                    id,
                    entry.unit(),
                    i + 1L,
                    reader,
                    source.imprintOf(entry.label()).text(),
                    source.fieldsOf(entry.label()),
                    count.rows(),
                    count.rejected(),
                    entry.day()));
        }
        return new StagingJob.Done(
                StagedSource.of(job.staging().growth(), job.highest(batches)), batches, read, rejected);
    }

    /** The same delivery under two names would be counted twice. */
    void refuseRepeats(List<StagedBatch> batches) {
        Set<String> present = job.source().units().stream().map(Unit::name).collect(Collectors.toSet());
        Map<String, String> first = new HashMap<>();
        for (StagedBatch batch : batches.stream()
                .sorted(Comparator.comparingLong(StagedBatch::id))
                .toList()) {
            Unit unit = batch.unit();
            String twin = batch.rows() > 0 && present.contains(unit.name())
                    ? first.putIfAbsent(unit.content(), unit.name())
                    : null;
            if (twin != null) {
                throw new LoadstarException(
                        Fault.DATA,
                        "Source '" + job.staging().name() + "': " + unit.name() + " has the same content as " + twin
                                + ", so its " + Counts.of(batch.rows(), "row") + " would be counted twice.\n"
                                + "Remove one of them. If equal files are right, set `repeats: true` on the source.");
            }
        }
    }
}
