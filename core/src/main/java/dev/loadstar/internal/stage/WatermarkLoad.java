package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Watermark;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.stage.scan.ReadFingerprint;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.stage.scan.WatermarkValues;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSource;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.spi.source.WatermarkBound;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads what a source has at or after its mark, and stages the rows that differ from their key's last read. */
final class WatermarkLoad {
    private final StagingJob job;
    private final Staging staging;
    private final ScannedSource source;
    private final UnitLoad units;
    private final ShrinkGuard shrinkGuard;
    private final Watermark watermark;
    private final Versions versions;
    private final WatermarkValues marks;
    private final ZoneId timezone;
    private final Map<Long, Long> rejected = new HashMap<>();

    WatermarkLoad(Session session, StagingJob job, UnitLoad units, ShrinkGuard shrinkGuard, ZoneId timezone) {
        this.shrinkGuard = shrinkGuard;
        this.job = job;
        this.units = units;
        this.timezone = timezone;
        staging = job.staging();
        source = job.source();
        watermark = staging.watermark().orElseThrow();
        versions = new Versions(session, staging);
        marks = new WatermarkValues(session, watermark);
    }

    /** No row was read before {@code moment}. */
    StagingJob.Done run(LocalDateTime moment, boolean refresh, boolean allowLoss) {
        boolean damaged = job.damage().isAny();
        boolean first = job.stored().isEmpty()
                || (damaged
                        && job.stored().stream().allMatch(batch -> job.damage().rowsOf(batch) == 0));
        Optional<String> conflict = first ? Optional.empty() : conflict();
        Optional<Object> last = job.before()
                .mark()
                .filter(mark -> !first
                        && !refresh
                        && !damaged
                        && conflict.isEmpty()
                        && job.before().reading().equals(reading()));
        // With nothing to compare them to, the rows go straight into staging.
        String read = first ? staging.table().name() : Versions.READ;
        boolean follows = watermark.followsDeletes() && !first && conflict.isEmpty();
        Optional<Object> bound = last.flatMap(mark -> WatermarkValues.bound(watermark, timezone, mark));
        fetch(read, follows, bound);
        // A rejected row's key is missing for good, which is no reason to read everything each time.
        if (follows && bound.isPresent() && !source.spec().rejectsBadValues() && versions.missesKeys()) {
            versions.drop(Versions.KEYS);
            versions.drop(Versions.READ);
            fetch(read, true, Optional.empty());
        }
        versions.verifyKey(read);
        Optional<Object> mark = marks.next(read, last, moment);
        Map<Long, Long> fetched = versions.rowsByBatch(read);
        List<StagedBatch> batches = new ArrayList<>();
        if (first) {
            requireRestored(read, allowLoss);
            add(batches, fetched);
        } else {
            guard(conflict, allowLoss);
            if (conflict.isPresent()) {
                job.table().recreate();
                add(batches, fetched);
            } else {
                warnOfOutdated();
                Map<Long, Long> changed = merge(follows);
                requireRestored(read, allowLoss);
                batches.addAll(remaining());
                add(batches, changed);
            }
            versions.append();
            versions.drop(Versions.READ);
        }
        StagingJob.Done done = new StagingJob.Done(
                new StagedSource(IncrementalMode.WATERMARK, job.highest(batches), key(), reading(), mark),
                batches,
                sum(fetched) + sum(rejected),
                sum(rejected));
        units.conventions().save(batches);
        job.table().analyze(sum(fetched), done.rows());
        return done;
    }

    /** Keys go first: a row that arrives between the two reads is then among the rows, and is not retired. */
    private void fetch(String read, boolean withKeys, Optional<Object> bound) {
        boolean direct = !read.equals(Versions.READ);
        rejected.putAll(units.paced(pace -> {
            Map<Long, Long> bad = new HashMap<>();
            units.conventions()
                    .begin(job.stored().stream().map(StagedBatch::unit).toList(), source.units(), pace);
            if (withKeys) {
                versions.create(Versions.KEYS, versions.identity());
                source.units().forEach(unit -> units.columns(Versions.KEYS, unit, versions.identity(), pace));
            }
            if (direct) {
                job.table().recreate();
            } else {
                versions.create(read, staging.values());
            }
            long id = job.lastBatch();
            for (Unit unit : source.units()) {
                id++;
                Optional<WatermarkBound> since = bound.map(value -> new WatermarkBound(markOf(unit), value));
                bad.put(id, units.rows(read, unit, id, since, pace).rejected());
            }
            return bad;
        }));
        bound.ifPresent(value -> marks.trim(read, value));
        if (withKeys) {
            versions.index(Versions.KEYS);
        }
        if (!direct) {
            versions.index(read);
        }
    }

    private Mapping markOf(Unit unit) {
        return source.mappingOf(unit.name()).stream()
                .filter(mapping -> mapping.column().equals(watermark.column()))
                .findFirst()
                .orElseThrow();
    }

    /** Ends the versions that the read replaces or retires, and returns the rows of each new batch. */
    private Map<Long, Long> merge(boolean follows) {
        job.table().reshape(List.of());
        long first = job.lastBatch() + 1;
        long retired = 0;
        if (follows) {
            retired = versions.retire(first);
            if (retired > 0) {
                shrinkGuard.checkKeys(versions);
            }
            versions.drop(Versions.KEYS);
        }
        versions.dropUnchanged();
        Map<Long, Long> changed = new TreeMap<>(versions.rowsByBatch(Versions.READ));
        if (!changed.isEmpty()) {
            versions.supersede(changed.keySet());
        }
        if (retired > 0) {
            changed.putIfAbsent(first, 0L);
        }
        // A file that was accepted although it ends in mid-line has to be its last staged version, or it is refused
        // again.
        for (int i = 0; i < source.units().size(); i++) {
            if (source.source().isPresent()
                    && source.delivery()
                            .isCutShort(source.units().get(i), source.source().get())) {
                changed.putIfAbsent(first + i, 0L);
            }
        }
        return changed;
    }

    /** Rows that were deleted from staging by hand are back if the whole read has as many old ones that staging lacks. */
    private void requireRestored(String read, boolean allowLoss) {
        long missing = job.stored().stream()
                .mapToLong(batch -> batch.rows() - job.damage().rowsOf(batch))
                .sum();
        if (missing > 0 && !allowLoss) {
            Optional<Object> mark =
                    job.before().mark().filter(any -> job.before().reading().equals(reading()));
            long lost = missing - versions.notPast(read, mark);
            if (lost > 0) {
                StagingLosses losses = new StagingLosses();
                losses.add(
                        staging.name(),
                        Counts.of(lost, "row")
                                + " that it has since changed or purged, because staging was dropped or changed by hand",
                        StagingLosses.Advice.RESTORE);
                losses.refuseUnless(false);
            }
        }
    }

    /** The stored batches. One that has lost rows gets a new id, so that the tables that consumed it are loaded whole. */
    private List<StagedBatch> remaining() {
        Map<Long, Long> ids = new TreeMap<>();
        List<StagedBatch> batches = new ArrayList<>();
        for (StagedBatch batch : job.stored()) {
            if (job.damage().has(batch)) {
                ids.put(batch.id(), job.lastBatch() + source.units().size() + ids.size() + 1);
            }
            batches.add(batch.as(
                    ids.getOrDefault(batch.id(), batch.id()), job.damage().rowsOf(batch)));
        }
        job.table().renumber(ids);
        return batches;
    }

    private void add(List<StagedBatch> batches, Map<Long, Long> rowsById) {
        rowsById.forEach((id, rows) -> {
            Unit unit = source.units().get((int) (id - job.lastBatch() - 1));
            batches.add(new StagedBatch(
                    id,
                    unit,
                    batches.size() + 1L,
                    source.reader(),
                    source.imprintOf(unit.name()).text(),
                    source.fieldsOf(unit.name()),
                    rows,
                    rejected.getOrDefault(id, 0L),
                    Optional.empty()));
        });
    }

    private boolean hasAddedRows() {
        return job.damage().strays()
                || job.stored().stream().anyMatch(batch -> job.damage().rowsOf(batch) > batch.rows());
    }

    /** Why the staged versions cannot stay beside new ones, if they cannot. */
    private Optional<String> conflict() {
        StagedBatch last = job.stored().get(job.stored().size() - 1);
        if (hasAddedRows()) {
            return Optional.of("rows were added to staging by hand");
        }
        if (!job.before().key().equals(key())) {
            return Optional.of("its `key` has changed");
        }
        if (!source.reading().accepts(last.reader())) {
            return Optional.of("they were read with other options or in another time zone");
        }
        if (imprints()
                .anyMatch(imprint -> staging.key().stream().anyMatch(part -> imprint.isRevised(part.column(), last)))) {
            return Optional.of("an earlier release read yy or 'Z' in the `format` of its `key` in another way");
        }
        Table table = staging.table();
        return job.table().before().orElseThrow().columns().stream()
                .filter(old -> table.columnNames().contains(old.name())
                        && !ReadFingerprint.widens(
                                old.type(), table.column(old.name()).type())
                        && versions.hasValues(old))
                .findFirst()
                .map(old -> "'" + old.name() + "' was read as " + old.type() + " and is now "
                        + table.column(old.name()).type())
                .or(() -> imprints()
                        .flatMap(imprint -> imprint.conflictWith(last).stream())
                        .findFirst());
    }

    private Stream<ReadFingerprint> imprints() {
        return source.units().stream().map(unit -> source.imprintOf(unit.name()));
    }

    private void warnOfOutdated() {
        StagedBatch last = job.stored().get(job.stored().size() - 1);
        List<String> columns = imprints()
                .flatMap(imprint -> imprint.outdatedIn(last).stream())
                .distinct()
                .toList();
        long left = columns.isEmpty() || job.before().reading().equals(reading())
                ? 0
                : versions.unreadable(job.table().before().orElseThrow());
        if (left > 0) {
            units.warnOfOutdated(Counts.of(left, "row") + " that it has since changed or purged", columns);
        }
    }

    /** A change of definition loses nothing while the source still has every staged row. */
    private void guard(Optional<String> conflict, boolean allowLoss) {
        Table before = job.table().before().orElseThrow();
        List<String> dropped = before.columnNames().stream()
                .filter(name -> !staging.table().columnNames().contains(name))
                .toList();
        long lost = allowLoss || (conflict.isEmpty() && dropped.isEmpty()) ? 0 : versions.unreadable(before);
        if (lost > 0) {
            String rows = Counts.of(lost, "row") + " that it has since changed or purged";
            StagingLosses losses = new StagingLosses();
            losses.add(
                    staging.name(),
                    conflict.map(why -> rows + ", because " + why)
                            .orElse("the values of " + String.join(", ", dropped) + " in " + rows),
                    hasAddedRows() ? StagingLosses.Advice.RESTORE : StagingLosses.Advice.UNDO);
            losses.refuseUnless(false);
        }
    }

    private String key() {
        return versions.key().stream().map(Column::name).sorted().collect(Collectors.joining(", "));
    }

    /** When any of this changes, rows before the mark may read differently, so all are read. */
    private String reading() {
        List<Mapping> mappings = source.mappings().values().stream()
                .flatMap(mapped -> mapped.columns().stream())
                .toList();
        return Fingerprint.of(Definitions.watermark(staging, source.reader(), mappings));
    }

    private static long sum(Map<Long, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
