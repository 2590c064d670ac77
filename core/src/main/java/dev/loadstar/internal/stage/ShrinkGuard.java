package dev.loadstar.internal.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.stage.scan.FileMatching;
import dev.loadstar.internal.stage.scan.StagingOptions;
import dev.loadstar.internal.state.Provenance;
import dev.loadstar.internal.state.Provenance.Size;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Unit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Refuses a source that has lost a file, all of its rows, or over a tenth of them. Facts mirror their source, so a delivery
 * that is cut short would quietly delete them. It compares with what was last published and not with staging, so that a
 * bad file that a failed build staged can be taken away again without a flag.
 */
final class ShrinkGuard {
    private static final int FEWEST_ROWS_TO_JUDGE = 100;
    private static final int MOST_NAMED = 5;

    private final StagingTask task;
    private final Staging staging;
    private final StagingOptions options;
    private final FileMatching matching;
    private final Optional<Published> published;
    private final PublishedSizes publishedSizes;
    private final boolean mayShrink;
    private final Map<String, Size> inherited = new HashMap<>();

    ShrinkGuard(StagingTask task, State state) {
        this.task = task;
        options = task.options();
        staging = task.staging();
        matching = task.source().changes().matching();
        published = state.publishedOf(staging.table().name());
        publishedSizes = new PublishedSizes(staging, task.stored(), state);
        mayShrink = options.allowLoss() || staging.mayShrink();
        for (Unit unit : matching.units()) {
            matching.same(unit).flatMap(publishedSizes::of).ifPresent(size -> inherited.put(unit.name(), size));
        }
        for (StagedBatch batch : task.source().retained()) {
            publishedSizes.of(batch).ifPresent(size -> inherited.putIfAbsent(batch.name(), size));
        }
    }

    /** A mirrored file that has only been renamed is not lost, nor is one that the model no longer asks for. */
    void checkUnits() {
        if (mayShrink
                || staging.mode() != IncrementalMode.WHOLE
                || published
                        .filter(table -> table.basis().definition().equals(staging.origin()))
                        .isEmpty()) {
            return;
        }
        Map<String, String> gone =
                new LinkedHashMap<>(published.orElseThrow().basis().units());
        List<Unit> arrived = Lists.filter(task.source().units(), unit -> gone.remove(unit.name()) == null);
        List<String> contents = arrived.stream().map(Unit::content).collect(Collectors.toCollection(ArrayList::new));
        Set<String> names = task.source().units().stream()
                .map(unit -> Names.uncompressed(unit.name()))
                .collect(Collectors.toSet());
        gone.values().removeIf(contents::remove);
        gone.keySet().removeIf(name -> names.contains(Names.uncompressed(name)));
        if (!gone.isEmpty()) {
            String named = gone.keySet().stream().limit(MOST_NAMED).collect(Collectors.joining(", "));
            throw refusal(" has lost " + Counts.of(gone.size(), "file") + ": " + named
                    + (gone.size() > MOST_NAMED ? ", ..." : ""));
        }
    }

    /** The replaced files whose rows have to be looked for: large enough to judge, and not merely added to. */
    LostRows comparison(Session session) {
        LostRows comparison = new LostRows(session, task);
        if (!mayShrink && staging.mode() == IncrementalMode.FILES) {
            for (Unit unit : matching.units()) {
                Optional<StagedBatch> old =
                        matching.replaced(unit).filter(batch -> !task.edits().has(batch));
                Optional<Size> size =
                        old.flatMap(publishedSizes::of).filter(known -> known.rows() >= FEWEST_ROWS_TO_JUDGE);
                if (size.isPresent()) {
                    comparison.add(old.orElseThrow(), unit, tolerated(size.get(), old.orElseThrow()));
                }
            }
        }
        return comparison;
    }

    /** A tenth; but nothing if the batch is not the published one, since it may have lost that much already. */
    private static long tolerated(Size size, StagedBatch old) {
        return size.missing() == 0 && size.rows() == old.rows() ? size.rows() / 10 : 0;
    }

    /** Refuses a load that lost too many rows, by the counts of {@link LostRows#count}. */
    void checkRows(StagingTask.Result result, Map<Long, Long> lost) {
        if (staging.mode() == IncrementalMode.SNAPSHOTS) {
            checkSnapshot(result);
            return;
        }
        if (staging.mode() == IncrementalMode.WHOLE) {
            published.ifPresent(table ->
                    judge("", "row", table.rows(), table.rows() - result.rows(), result.rows(), result.rejected()));
        }
        Map<String, StagedBatch> batches = new HashMap<>();
        result.batches().forEach(batch -> batches.put(batch.name(), batch));
        for (Unit unit : matching.units()) {
            Optional<StagedBatch> old = matching.replaced(unit).or(() -> matching.same(unit));
            StagedBatch now = batches.get(unit.name());
            if (old.isPresent() && now != null && now.id() != old.get().id()) {
                publishedSizes.of(old.get()).ifPresent(size -> checkFile(size, old.get(), now, lost));
            }
        }
    }

    /** Checks a replaced file for lost rows. Rows that it adds are taken to restore published rows that the old batch lacked. */
    private void checkFile(Size size, StagedBatch old, StagedBatch now, Map<Long, Long> lost) {
        long gone = lost.getOrDefault(old.id(), Math.max(0, old.rows() - now.rows()));
        long kept = old.rows() - gone;
        long back = Math.min(size.missing(), Math.max(0, now.rows() - kept));
        long missing = Math.min(size.rows(), size.missing() + (mayShrink ? size.rows() : gone));
        inherited.put(now.name(), new Size(size.rows(), missing));
        // Rows may pass between the files of a mirrored glob, which is judged as a whole.
        long loss = staging.mode() == IncrementalMode.FILES ? size.rows() - kept - back : 0;
        // A loss that was allowed, and is staged, is not judged again for a mere rename.
        if (gone > 0 || !old.content().equals(now.content())) {
            judge(": " + now.name(), "row", size.rows(), loss, now.rows(), now.rejected());
        }
    }

    private void checkSnapshot(StagingTask.Result result) {
        List<StagedBatch> today =
                Lists.filter(result.batches(), batch -> batch.asOf().equals(Optional.of(options.day())));
        long rows = StagedBatch.totalRows(today);
        long rejected = today.stream().mapToLong(StagedBatch::rejected).sum();
        publishedSizes.of(options.day()).ifPresent(last -> {
            String subject =
                    ": the snapshot of " + options.day() + ", against the published one of " + last.getKey() + ",";
            long before = last.getValue().rows();
            judge(subject, "row", before, before - rows, rows, rejected);
        });
    }

    /** For a watermark that follows deletes, after keys were retired and before the table of the source's keys is dropped. */
    void checkKeys(RowVersions versions) {
        if (!mayShrink) {
            long last = publishedSizes.lastBatch();
            judge("", "key", versions.keysAsOf(last, false), versions.keysAsOf(last, true), versions.keysRead(), 0);
        }
    }

    /** What to record with these batches. */
    Provenance provenance(List<StagedBatch> batches) {
        Map<String, Size> replaced = task.mode() == IncrementalMode.WATERMARK
                ? Map.of()
                : publishedSizes.notDerivableFrom(batches, inherited);
        return task.source().changes().provenance(publishedSizes.publication(), replaced);
    }

    private void judge(String unit, String noun, long before, long lost, long now, long rejected) {
        if (mayShrink) {
            return;
        }
        String aside = rejected > 0 ? " (and " + Counts.of(rejected, "row") + " with bad values)" : "";
        if (now == 0 && before > 0) {
            throw refusal(unit + " came back empty" + aside + "; it had " + Counts.of(before, noun));
        }
        if (before >= FEWEST_ROWS_TO_JUDGE && lost * 10 > before) {
            throw refusal(unit + " has " + Counts.of(now, noun) + aside + " where it had " + Counts.of(before, noun)
                    + (lost == before - now ? "" : ", and lacks " + Counts.of(lost, noun) + " of those")
                    + ", a loss of over a tenth");
        }
    }

    private LoadstarException refusal(String what) {
        return Fault.DATA.failure(staging.subject() + what
                + ". Facts mirror their source, so they would lose those rows; nothing was staged.\n"
                + (staging.mode() == IncrementalMode.FILES
                        ? "If it is a new delivery under an old name, set `incremental: deliveries` to keep both. "
                        : "")
                + "If the delivery is incomplete, restore it"
                + (task.source().spec().origin() instanceof Origin.Remote ? " and build with --refresh" : "")
                + ". If this is right, build once with --allow-loss, or set `may_shrink: true` on the source.");
    }
}
