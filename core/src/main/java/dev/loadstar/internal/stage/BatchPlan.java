package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.stage.Loss.Advice;
import dev.loadstar.internal.stage.scan.ReadFingerprint;
import dev.loadstar.internal.stage.scan.Retention;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.stage.scan.StagingOptions;
import dev.loadstar.internal.state.AsOfLimit;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Unit;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The batches that a source without a watermark is to have, in source order, and where the rows of each come from. */
final class BatchPlan {
    /**
     * One planned batch.
     *
     * @param label the name under which the scanned source has its fields
     * @param staged the batch that has its rows already; otherwise they are read
     */
    record Entry(Unit unit, Optional<LocalDate> day, String label, Optional<StagedBatch> staged) {
        /** Whether the source still has its unit. */
        boolean isPresent() {
            return label.equals(unit.name());
        }
    }

    private final Staging staging;
    private final ScannedSource source;
    private final ManualEdits edits;
    private final StagingOptions options;
    private final List<Loss> losses = new ArrayList<>();
    private final List<Entry> entries = new ArrayList<>();

    BatchPlan(StagingTask task) {
        staging = task.staging();
        source = task.source();
        edits = task.edits();
        options = task.options();
        Optional<LocalDate> day = Optional.of(options.day()).filter(any -> staging.mode() == IncrementalMode.SNAPSHOTS);
        Set<Long> retained = source.retained().stream().map(StagedBatch::id).collect(Collectors.toSet());
        List<StagedBatch> replaceable =
                Lists.filter(task.stored(), batch -> batch.asOf().equals(day) && !retained.contains(batch.id()));
        source.retained().forEach(this::retain);
        placeUnits(replaceable, day);
        if (day.isPresent()) {
            guardEarlierDay(replaceable);
        }
        sort();
    }

    List<Entry> entries() {
        return entries;
    }

    /** What has to go and cannot be read again. */
    List<Loss> losses() {
        return losses;
    }

    private void placeUnits(List<StagedBatch> replaceable, Optional<LocalDate> day) {
        Map<String, StagedBatch> byName = new HashMap<>();
        replaceable.forEach(batch -> byName.put(batch.name(), batch));
        for (Unit unit : source.units()) {
            Optional<StagedBatch> staged = staging.mode() == IncrementalMode.FILES
                    ? source.changes().matching().same(unit)
                    : Optional.ofNullable(byName.get(unit.name()));
            entries.add(new Entry(unit, day, unit.name(), staged.filter(batch -> holds(batch, unit))));
        }
    }

    private boolean holds(StagedBatch batch, Unit unit) {
        return !edits.has(batch)
                && batch.content().equals(unit.content())
                && batch.reader().equals(source.reader())
                && batch.mapping().equals(source.fingerprintOf(unit.name()).text());
    }

    /** Keeps a batch that the source no longer gives, as far as its rows are still valid. */
    private void retain(StagedBatch batch) {
        // Earlier releases took any --as-of, and such a snapshot would stay the newest.
        if (batch.asOf()
                .filter(day -> day.isAfter(AsOfLimit.inAnyZone().toLocalDate()))
                .isPresent()) {
            lose(
                    batch,
                    "that day is ahead of the clock, so a mistyped --as-of would hide every later snapshot",
                    Advice.DROP_MISTYPED);
            return;
        }
        Optional<Unit> again = batch.asOf().stream()
                .flatMap(day -> source.units().stream())
                .filter(unit ->
                        unit.name().equals(batch.name()) && unit.content().equals(batch.content()))
                .findFirst();
        if (again.isPresent()) {
            Unit unit = again.get();
            entries.add(new Entry(
                    unit, batch.asOf(), unit.name(), Optional.of(batch).filter(old -> holds(old, unit))));
            return;
        }
        String label = Retention.label(batch);
        long left = edits.rowsOf(batch);
        if (edits.has(batch)) {
            if (left == 0) {
                lose(batch, "staging was dropped or emptied by hand", Advice.RESTORE);
                return;
            }
            for (String column : edits.dropped()) {
                lose(
                        "the column '" + column + "' of " + label + ", because it was dropped from staging by hand",
                        Advice.RESTORE);
            }
        }
        if (left != batch.rows()) {
            lose(
                    label + " had " + Counts.of(batch.rows(), "row") + " and has " + left
                            + ", because staging was changed by hand",
                    Advice.RESTORE);
        }
        if (!source.reading().accepts(batch.reader())) {
            lose(batch, "it was read with other options or in another time zone", Advice.UNDO);
            return;
        }
        ReadFingerprint now = source.fingerprintOf(label);
        Optional<String> obstacle = now.gapIn(batch, source.fieldsOf(label)).or(() -> now.conflictWith(batch));
        if (obstacle.isPresent()) {
            lose(batch, obstacle.get(), Advice.UNDO);
            return;
        }
        for (String column : now.columnsOf(batch).keySet()) {
            if (batch.rows() > 0 && !now.columns().containsKey(column)) {
                lose("the column '" + column + "' of " + label + ", which is no longer staged", Advice.UNDO);
            }
        }
        entries.add(new Entry(batch.unit(), batch.asOf(), label, Optional.of(batch)));
    }

    private void lose(StagedBatch batch, String why, Advice advice) {
        Loss.of(staging.name(), batch, why, advice).ifPresent(losses::add);
    }

    private void lose(String what, Advice advice) {
        losses.add(new Loss(staging.name(), what, advice));
    }

    /** Replacing a snapshot that is not the newest is most likely a mistyped {@code --as-of}. */
    private void guardEarlierDay(List<StagedBatch> sameDay) {
        boolean earlier = source.retained().stream()
                .anyMatch(batch -> batch.asOf().orElseThrow().isAfter(options.day()));
        List<String> before = Lists.map(sameDay, StagedBatch::content);
        if (earlier && !before.isEmpty() && !before.equals(Lists.map(source.units(), Unit::content))) {
            String rows = Counts.of(StagedBatch.totalRows(sameDay), "row");
            lose(
                    "the snapshot of " + options.day() + " (" + rows
                            + "), which is not the newest and would be replaced; check --as-of",
                    Advice.UNDO);
        }
    }

    /** Local files go by name. URLs keep the model's order, after those that it no longer lists. */
    private void sort() {
        Comparator<Entry> byDay = Comparator.comparing(entry -> entry.day().orElse(LocalDate.MIN));
        if (source.spec().origin() instanceof Origin.Local) {
            entries.sort(byDay.thenComparing(entry -> entry.unit().name(), Names.CODE_POINT_ORDER));
        } else {
            entries.sort(byDay.thenComparing(Entry::isPresent));
        }
    }
}
