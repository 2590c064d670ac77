package dev.loadstar.internal.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.model.Incremental;
import dev.loadstar.internal.stage.BatchPlan.Entry;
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

/** Gives a staging table the batches of a {@link BatchPlan}. */
final class BatchLoad {
    private static final int MOST_NAMED = 10;

    /**
     * What a plan means for the rows that are staged.
     *
     * @param stale the batches to delete
     * @param moved from old id to new id, the batches that stay under another name or in another order
     */
    private record Changes(List<Entry> entries, List<StagedBatch> stale, Map<Long, Long> moved) {}

    private final StagingTask task;
    private final UnitLoad units;
    private Changes changes;

    BatchLoad(StagingTask task, BatchPlan plan, UnitLoad units) {
        this.task = task;
        this.units = units;
        changes = changesFor(task, plan.entries());
    }

    private static Changes changesFor(StagingTask task, List<Entry> entries) {
        Map<Long, Long> moved = new LinkedHashMap<>();
        Set<Long> kept = new HashSet<>();
        long place = 0;
        for (int i = 0; i < entries.size(); i++) {
            Entry entry = entries.get(i);
            if (entry.staged().isPresent()) {
                StagedBatch batch = entry.staged().get();
                kept.add(batch.id());
                if (batch.ordinal() > place
                        && !task.edits().has(batch)
                        && batch.name().equals(entry.unit().name())) {
                    place = batch.ordinal();
                } else {
                    moved.put(batch.id(), task.newBatch(i));
                }
            }
        }
        return new Changes(entries, Lists.filter(task.stored(), batch -> !kept.contains(batch.id())), moved);
    }

    /** Whether the table is as it should be. */
    boolean isIdle() {
        return task.table().isCurrent()
                && task.before().mode() == task.mode()
                && !task.edits().isAny()
                && changes.stale().isEmpty()
                && changes.moved().isEmpty()
                && changes.entries().stream().allMatch(entry -> entry.staged().isPresent());
    }

    /** For an idle load: the batches as they are to be recorded. */
    StagingTask.Result keep() {
        warnOfOutdated();
        return refuseRepeats(fill(ReadMode.FAST));
    }

    /** Takes whether some reader gains from comparing all of the old rows with the new, should none stay. */
    StagingTask.Result run(ShrinkGuard guard, Session session, boolean isCompared) {
        guard.checkUnits();
        LostRows lost = guard.comparison(session);
        warnOfOutdated();
        StagingTask.Result result = units.withRetry(mode -> {
            if (mode == ReadMode.CAREFUL) {
                changes = changesFor(task, Lists.map(changes.entries(), this::rereadIfMisread));
            }
            units.conventions().begin(units(true), units(false), mode);
            lost.remember();
            if (!startsOver()) {
                keepLeaving();
                if (task.edits().strays()) {
                    task.table().keepOnly(task.stored());
                }
                task.table().reshape(changes.stale());
                task.table().renumber(changes.moved());
            } else if (isCompared && isAsStaged() && !task.stored().isEmpty()) {
                task.table().replace();
            } else {
                task.table().recreate();
            }
            return units.gathering(task.staging().tableName(), () -> fill(mode));
        });
        if (task.mode() != IncrementalMode.WHOLE
                || result.batches().size() > 1
                || units.conventions().areUnusual()) {
            units.conventions().save(result.batches());
        }

        task.table().analyze(result.read(), result.rows());
        guard.checkRows(result, lost.count(result));
        return refuseRepeats(result);
    }

    private boolean isAsStaged() {
        return task.table().isCurrent() && !task.edits().isAny();
    }

    /** A batch that gets another id leaves too, as its readers see it. */
    private void keepLeaving() {
        List<Long> leaving = Lists.concat(
                Lists.map(changes.stale(), StagedBatch::id),
                List.copyOf(changes.moved().keySet()));
        if (task.edits().isAny()) {
            task.table().removedRows().drop();
        } else if (!leaving.isEmpty() && task.table().isCurrent()) {
            task.table().indexBatches(StagedBatch.totalRows(task.stored()));
            task.table().removedRows().keep(StagedTable.isIn(leaving));
        }
    }

    private Entry rereadIfMisread(Entry entry) {
        return entry.isPresent() && units.conventions().isMisread(entry.unit())
                ? new Entry(entry.unit(), entry.day(), entry.label(), Optional.empty())
                : entry;
    }

    private boolean startsOver() {
        return changes.stale().size() == task.stored().size();
    }

    private List<Unit> units(boolean staged) {
        return changes.entries().stream()
                .filter(entry -> entry.staged().isPresent() == staged)
                .map(Entry::unit)
                .toList();
    }

    /** The columns of an archived batch that an earlier release read in another way. */
    private List<String> outdated(Entry entry) {
        return entry.staged()
                .filter(batch -> !entry.isPresent() && batch.rows() > 0)
                .map(batch -> task.source().fingerprintOf(entry.label()).outdatedIn(batch))
                .orElse(List.of());
    }

    private void warnOfOutdated() {
        List<String> labels = new ArrayList<>();
        Set<String> columns = new TreeSet<>();
        for (Entry entry : changes.entries()) {
            List<String> outdated = outdated(entry);
            if (!outdated.isEmpty()) {
                labels.add(entry.unit().name()
                        + entry.day().map(day -> " as of " + day).orElse(""));
                columns.addAll(outdated);
            }
        }
        if (!labels.isEmpty()) {
            units.warnOfOutdated(Names.firstOf(labels, MOST_NAMED), columns);
        }
    }

    /** Reads the entries that are not staged yet. */
    private StagingTask.Result fill(ReadMode mode) {

        List<StagedBatch> batches = new ArrayList<>();
        long read = 0;
        long rejected = 0;
        for (Entry entry : changes.entries()) {
            long id = task.newBatch(batches.size());
            String reader = task.source().reader();
            UnitLoad.Count count;
            if (entry.staged().isPresent()) {
                StagedBatch batch = entry.staged().get();
                id = changes.moved().getOrDefault(batch.id(), batch.id());
                count = new UnitLoad.Count(task.edits().rowsOf(batch), batch.rejected());
                // The mark makes the reader differ, so that the file is read again if it returns.
                reader = outdated(entry).isEmpty() ? batch.reader() : batch.reader() + " outdated";
            } else {
                count = units.rows(task.staging().table().name(), entry.unit(), id, Optional.empty(), mode);
                read += count.rows() + count.rejected();
                rejected += count.rejected();
            }
            batches.add(task.batch(id, entry, batches.size() + 1L, reader, count));
        }
        return new StagingTask.Result(
                StagedSource.of(task.mode(), task.highestBatch(batches)), batches, read, rejected);
    }

    /** The same delivery under two names would be counted twice. */
    private StagingTask.Result refuseRepeats(StagingTask.Result result) {
        Incremental incremental = task.source().model().incremental();
        if (incremental.kind() != Incremental.Kind.FILES || incremental.repeats()) {
            return result;
        }
        Set<String> present = task.source().unitNames();
        Map<String, String> first = new HashMap<>();
        List<StagedBatch> batches = result.batches().stream()
                .filter(batch -> batch.rows() > 0 && present.contains(batch.name()))
                .sorted(Comparator.comparingLong(StagedBatch::id))
                .toList();
        for (StagedBatch batch : batches) {
            String twin = first.putIfAbsent(batch.content(), batch.name());
            if (twin != null) {
                throw Fault.DATA.failure(
                        "Source '" + task.name() + "': " + batch.name() + " has the same content as " + twin
                                + ", so its " + Counts.of(batch.rows(), "row") + " would be counted twice.\n"
                                + "Remove one of them. If equal files are right, set `repeats: true` on the source.");
            }
        }
        return result;
    }
}
