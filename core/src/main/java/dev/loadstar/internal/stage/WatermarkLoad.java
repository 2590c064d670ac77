package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.Lists;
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
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads what a source has at or after its mark, and stages the rows that differ from their key's current version. */
final class WatermarkLoad {
    private final StagingTask task;
    private final Staging staging;
    private final ScannedSource source;
    private final UnitLoad units;
    private final ShrinkGuard shrinkGuard;
    private final Watermark watermark;
    private final RowVersions versions;
    private final WatermarkValues marks;
    private final ManualEdits edits;
    /** The fingerprint of the settings under which rows are read. If it changes, the last mark is void. */
    private final String reading;

    private final Map<Long, Long> rejected = new HashMap<>();

    WatermarkLoad(Session session, StagingTask task, UnitLoad units, ShrinkGuard shrinkGuard) {
        this.shrinkGuard = shrinkGuard;
        this.task = task;
        this.units = units;

        staging = task.staging();
        source = task.source();
        watermark = staging.watermark().orElseThrow();
        versions = new RowVersions(session, staging, StagedBatch.totalRows(task.stored()));
        marks = new WatermarkValues(session, watermark);
        edits = task.edits();
        reading = Fingerprint.of(Definitions.watermark(staging, source.reader(), source.allMappings()));
    }

    /** Loads the new rows. The new mark cannot be later than {@code moment}, which is before the first row was read. */
    StagingTask.Result run(LocalDateTime moment, boolean refresh) {
        boolean first = task.stored().isEmpty()
                || (edits.isAny() && task.stored().stream().allMatch(batch -> edits.rowsOf(batch) == 0));
        Optional<String> conflict = first ? Optional.empty() : conflict();
        boolean readsAll = first || refresh || edits.isAny() || conflict.isPresent();
        Optional<Object> last = readsAll ? Optional.empty() : lastMark();
        // With nothing to compare them to, the rows go straight into staging.
        String read = first ? staging.table().name() : RowVersions.READ;
        boolean follows = watermark.followsDeletes() && !first && conflict.isEmpty();
        Optional<Object> bound = last.flatMap(
                mark -> WatermarkValues.bound(watermark, source.reading().timezone(), mark));
        fetch(read, follows, bound);
        // A rejected row's key is missing for good, which is no reason to read everything each time.
        if (follows && bound.isPresent() && !source.spec().rejectsBadValues() && versions.missesKeys()) {
            versions.drop(RowVersions.KEYS);
            versions.drop(RowVersions.READ);
            fetch(read, true, Optional.empty());
        }
        versions.verifyKey(read);
        Optional<Object> mark = marks.next(read, last, moment);
        Map<Long, Long> fetched = versions.rowsByBatch(read);
        List<StagedBatch> batches = new ArrayList<>();
        if (first) {
            requireRestored(read);
            add(batches, fetched);
        } else {
            refuseLoss(conflict);
            if (conflict.isPresent()) {
                task.table().recreate();
                add(batches, fetched);
            } else {
                warnOfOutdated();
                Map<Long, Long> changed = merge(follows);
                requireRestored(read);
                batches.addAll(remaining());
                add(batches, changed);
            }
            versions.append();
            versions.drop(RowVersions.READ);
        }
        StagingTask.Result result = new StagingTask.Result(
                new StagedSource(IncrementalMode.WATERMARK, task.highestBatch(batches), key(), reading, mark),
                batches,
                sum(fetched) + sum(rejected),
                sum(rejected));
        units.conventions().save(batches);
        task.table().analyze(sum(fetched), result.rows());
        return result;
    }

    private Optional<Object> lastMark() {
        return task.before().reading().equals(reading) ? task.before().mark() : Optional.empty();
    }

    /** Keys go first: a row that arrives between the two reads is then among the rows, and is not retired. */
    private void fetch(String read, boolean withKeys, Optional<Object> bound) {
        boolean direct = !read.equals(RowVersions.READ);
        rejected.putAll(units.withRetry(mode -> {
            Map<Long, Long> bad = new HashMap<>();
            units.conventions().begin(Lists.map(task.stored(), StagedBatch::unit), source.units(), mode);
            if (withKeys) {
                versions.create(RowVersions.KEYS, versions.identity());
                source.units().forEach(unit -> units.columns(RowVersions.KEYS, unit, versions.identity(), mode));
            }
            if (direct) {
                task.table().recreate();
            } else {
                versions.create(read, staging.values());
            }
            long id = task.lastBatch();
            for (Unit unit : source.units()) {
                id++;
                Optional<WatermarkBound> since = bound.map(value -> new WatermarkBound(markOf(unit), value));
                bad.put(id, units.rows(read, unit, id, since, mode).rejected());
            }
            return bad;
        }));
        bound.ifPresent(value -> marks.trim(read, value));
        if (withKeys) {
            versions.index(RowVersions.KEYS);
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
        task.table().reshape(List.of());
        long first = task.newBatch(0);
        long retired = 0;
        if (follows) {
            retired = versions.retire(first);
            if (retired > 0) {
                shrinkGuard.checkKeys(versions);
            }
            versions.drop(RowVersions.KEYS);
        }
        Map<Long, Long> changed = versions.supersede();
        if (retired > 0) {
            changed.putIfAbsent(first, 0L);
        }
        // A file that ends in mid-line and was accepted needs a batch, or the next build would refuse it again.
        for (int i = 0; i < source.units().size(); i++) {
            Unit unit = source.units().get(i);
            if (source.source()
                    .filter(files -> source.changes().isCutShort(unit, files))
                    .isPresent()) {
                changed.putIfAbsent(first + i, 0L);
            }
        }
        return changed;
    }

    /** Refuses the load unless the read brings back at least as many old rows as were deleted from staging by hand. */
    private void requireRestored(String read) {
        long missing = task.stored().stream()
                .mapToLong(batch -> batch.rows() - edits.rowsOf(batch))
                .sum();
        if (missing > 0 && !task.options().allowLoss()) {

            long lost = missing - marks.countUpTo(read, lastMark());
            if (lost > 0) {
                String what = purged(lost) + ", because staging was dropped or changed by hand";
                Loss.refuse(List.of(new Loss(staging.name(), what, Loss.Advice.RESTORE)), task.options());
            }
        }
    }

    /** The stored batches. One that has lost rows gets a new id, so that the tables that consumed it are loaded whole. */
    private List<StagedBatch> remaining() {
        Map<Long, Long> ids = new TreeMap<>();
        List<StagedBatch> batches = new ArrayList<>();
        for (StagedBatch batch : task.stored()) {
            if (edits.has(batch)) {
                ids.put(batch.id(), task.newBatch(source.units().size() + ids.size()));
            }
            batches.add(batch.as(ids.getOrDefault(batch.id(), batch.id()), edits.rowsOf(batch)));
        }
        if (!ids.isEmpty()) {
            task.table().removedRows().drop();
        }
        task.table().renumber(ids);
        return batches;
    }

    private void add(List<StagedBatch> batches, Map<Long, Long> rowsById) {
        rowsById.forEach((id, rows) -> {
            Unit unit = source.units().get((int) (id - task.lastBatch() - 1));
            BatchPlan.Entry entry = new BatchPlan.Entry(unit, Optional.empty(), unit.name(), Optional.empty());
            UnitLoad.Count count = new UnitLoad.Count(rows, rejected.getOrDefault(id, 0L));
            batches.add(task.batch(id, entry, batches.size() + 1L, source.reader(), count));
        });
    }

    private boolean hasAddedRows() {
        return edits.strays() || task.stored().stream().anyMatch(batch -> edits.rowsOf(batch) > batch.rows());
    }

    /** Why the staged versions cannot stay beside new ones, if they cannot. */
    private Optional<String> conflict() {
        StagedBatch last = task.stored().get(task.stored().size() - 1);
        if (hasAddedRows()) {
            return Optional.of("rows were added to staging by hand");
        }
        if (!task.before().key().equals(key())) {
            return Optional.of("its `key` has changed");
        }
        if (!source.reading().accepts(last.reader())) {
            return Optional.of("they were read with other options or in another time zone");
        }
        if (fingerprints().anyMatch(now -> versions.keyNames().stream().anyMatch(key -> now.isRevised(key, last)))) {
            return Optional.of("an earlier release read yy or 'Z' in the `format` of its `key` in another way");
        }
        for (Column old : task.table().before().orElseThrow().columns()) {
            Optional<Type> now = task.table().typeOf(old);
            if (now.isPresent() && !ReadFingerprint.widens(old.type(), now.get()) && versions.hasValues(old)) {
                return Optional.of("'" + old.name() + "' was read as " + old.type() + " and is now " + now.get());
            }
        }
        return fingerprints().flatMap(now -> now.conflictWith(last).stream()).findFirst();
    }

    private Stream<ReadFingerprint> fingerprints() {
        return source.units().stream().map(unit -> source.fingerprintOf(unit.name()));
    }

    private void warnOfOutdated() {
        StagedBatch last = task.stored().get(task.stored().size() - 1);
        List<String> columns = fingerprints()
                .flatMap(fingerprint -> fingerprint.outdatedIn(last).stream())
                .distinct()
                .toList();
        long left = columns.isEmpty() || task.before().reading().equals(reading)
                ? 0
                : versions.unreadable(task.table().before().orElseThrow());
        if (left > 0) {
            units.warnOfOutdated(purged(left), columns);
        }
    }

    /** A change of definition loses nothing while the source still has every staged row. */
    private void refuseLoss(Optional<String> conflict) {
        Table before = task.table().before().orElseThrow();
        List<String> dropped = task.table().lostColumns();
        boolean mayLose = !task.options().allowLoss() && (conflict.isPresent() || !dropped.isEmpty());
        long lost = mayLose ? versions.unreadable(before) : 0;
        if (lost > 0) {
            String what = conflict.map(why -> purged(lost) + ", because " + why)
                    .orElse("the values of " + String.join(", ", dropped) + " in " + purged(lost));
            Loss.Advice advice = hasAddedRows() ? Loss.Advice.RESTORE : Loss.Advice.UNDO;
            Loss.refuse(List.of(new Loss(staging.name(), what, advice)), task.options());
        }
    }

    private static String purged(long rows) {
        return Counts.of(rows, "row") + " that it has since changed or purged";
    }

    private String key() {
        return versions.keyNames().stream().sorted().collect(Collectors.joining(", "));
    }

    private static long sum(Map<Long, Long> counts) {
        return counts.values().stream().mapToLong(Long::longValue).sum();
    }
}
