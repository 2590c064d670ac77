package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.stage.scan.ReadFingerprint;
import dev.loadstar.internal.stage.scan.Retention;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.stage.scan.StagingOptions;
import dev.loadstar.internal.state.Horizon;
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
     * One batch to be.
     *
     * @param label the name under which the survey has its fields
     * @param staged the batch that has its rows already; otherwise they are read
     */
    record Entry(Unit unit, Optional<LocalDate> day, String label, Optional<StagedBatch> staged) {}

    private final Staging staging;
    private final ScannedSource source;
    private final ManualEdits damage;
    private final StagingOptions options;
    private final StagingLosses losses;
    private final List<Entry> entries = new ArrayList<>();

    /** Adds to the losses what has to go and cannot be read again. */
    static BatchPlan of(StagingJob job, StagingOptions options, StagingLosses losses) {
        return new BatchPlan(job.staging(), job.source(), job.stored(), job.damage(), options, losses);
    }

    private BatchPlan(
            Staging staging,
            ScannedSource source,
            List<StagedBatch> stored,
            ManualEdits damage,
            StagingOptions options,
            StagingLosses losses) {
        this.damage = damage;
        this.staging = staging;
        this.source = source;
        this.options = options;
        this.losses = losses;
        Optional<LocalDate> day =
                Optional.of(options.day()).filter(any -> staging.growth() == IncrementalMode.SNAPSHOTS);
        Set<Long> retained = source.retained().stream().map(StagedBatch::id).collect(Collectors.toSet());
        List<StagedBatch> replaceable = stored.stream()
                .filter(batch -> batch.asOf().equals(day) && !retained.contains(batch.id()))
                .toList();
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

    private void placeUnits(List<StagedBatch> replaceable, Optional<LocalDate> day) {
        Map<String, StagedBatch> byName = new HashMap<>();
        replaceable.forEach(batch -> byName.put(batch.unit().name(), batch));
        for (Unit unit : source.units()) {
            Optional<StagedBatch> staged = staging.growth() == IncrementalMode.FILES
                    ? source.delivery().succession().same(unit)
                    : Optional.ofNullable(byName.get(unit.name()));
            entries.add(new Entry(unit, day, unit.name(), staged.filter(batch -> holds(batch, unit))));
        }
    }

    private boolean holds(StagedBatch batch, Unit unit) {
        return !damage.has(batch)
                && batch.unit().content().equals(unit.content())
                && batch.reader().equals(source.reader())
                && batch.mapping().equals(source.imprintOf(unit.name()).text());
    }

    private void retain(StagedBatch batch) {
        String label = Retention.label(batch);
        // Earlier releases took any --as-of, and such a snapshot would stay the newest.
        if (batch.asOf()
                .filter(day -> day.isAfter(Horizon.anywhere().toLocalDate()))
                .isPresent()) {
            losses.add(
                    staging.name(),
                    batch,
                    "that day is ahead of the clock, so a mistyped --as-of would hide every later snapshot",
                    StagingLosses.Advice.DROP_MISTYPED);
            return;
        }
        Optional<Unit> again = batch.asOf().stream()
                .flatMap(day -> source.units().stream())
                .filter(unit -> unit.name().equals(batch.unit().name())
                        && unit.content().equals(batch.unit().content()))
                .findFirst();
        if (again.isPresent()) {
            Unit unit = again.get();
            entries.add(new Entry(
                    unit, batch.asOf(), unit.name(), Optional.of(batch).filter(old -> holds(old, unit))));
            return;
        }
        if (damage.has(batch)) {
            if (damage.rowsOf(batch) == 0) {
                losses.add(
                        staging.name(), batch, "staging was dropped or emptied by hand", StagingLosses.Advice.RESTORE);
                return;
            }
            damage.dropped()
                    .forEach(column -> losses.add(
                            staging.name(),
                            "the column '" + column + "' of " + label + ", because it was dropped from staging by hand",
                            StagingLosses.Advice.RESTORE));
        }
        if (damage.rowsOf(batch) != batch.rows()) {
            losses.add(
                    staging.name(),
                    label + " had " + Counts.of(batch.rows(), "row") + " and has " + damage.rowsOf(batch)
                            + ", because staging was changed by hand",
                    StagingLosses.Advice.RESTORE);
        }
        if (!source.reading().accepts(batch.reader())) {
            losses.add(staging.name(), batch, "it was read with other options or in another time zone");
            return;
        }
        ReadFingerprint imprint = source.imprintOf(label);
        Optional<String> obstacle = imprint.gapIn(batch, source.fieldsOf(label)).or(() -> imprint.conflictWith(batch));
        if (obstacle.isPresent()) {
            losses.add(staging.name(), batch, obstacle.get());
            return;
        }
        imprint.columnsOf(batch).keySet().stream()
                .filter(column -> batch.rows() > 0 && !imprint.columns().containsKey(column))
                .forEach(column -> losses.add(
                        staging.name(), "the column '" + column + "' of " + label + ", which is no longer staged"));
        entries.add(new Entry(batch.unit(), batch.asOf(), label, Optional.of(batch)));
    }

    private void guardEarlierDay(List<StagedBatch> sameDay) {
        boolean earlier = source.retained().stream()
                .anyMatch(batch -> batch.asOf().orElseThrow().isAfter(options.day()));
        List<String> before =
                sameDay.stream().map(batch -> batch.unit().content()).toList();
        if (earlier
                && !before.isEmpty()
                && !before.equals(source.units().stream().map(Unit::content).toList())) {
            long rows = sameDay.stream().mapToLong(StagedBatch::rows).sum();
            losses.add(
                    staging.name(),
                    "the snapshot of " + options.day() + " (" + Counts.of(rows, "row")
                            + "), which is not the newest and would be replaced; check --as-of");
        }
    }

    /** Addresses stay as the model lists them, after those that it no longer does. */
    private void sort() {
        Comparator<Entry> byDay = Comparator.comparing(entry -> entry.day().orElse(LocalDate.MIN));
        if (source.spec().origin() instanceof Origin.Local) {
            entries.sort(byDay.thenComparing(entry -> entry.unit().name(), Names.CODE_POINT_ORDER));
        } else {
            entries.sort(byDay.thenComparing(
                    entry -> entry.label().equals(entry.unit().name())));
        }
    }
}
