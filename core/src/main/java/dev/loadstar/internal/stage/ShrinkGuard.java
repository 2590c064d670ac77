package dev.loadstar.internal.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.stage.scan.FileMatching;
import dev.loadstar.internal.stage.scan.FileNames;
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
 * Facts mirror their source, so a delivery that is cut short would quietly delete them. Each kind of unit is put to the
 * one test of {@link #judge}. The yardstick is what was published: a bad file that a failed build staged can be taken away
 * again without a flag.
 */
final class ShrinkGuard {
    private static final int FEWEST_ROWS_TO_JUDGE = 100;
    private static final int MOST_NAMED = 5;

    private final StagingJob job;
    private final Staging staging;
    private final StagingOptions options;
    private final FileMatching succession;
    private final Optional<Published> published;
    private final PublishedSizes yardstick;
    private final boolean free;
    private final Map<String, Size> inherited = new HashMap<>();

    ShrinkGuard(StagingJob job, State state, StagingOptions options) {
        this.job = job;
        this.options = options;
        staging = job.staging();
        succession = job.source().delivery().succession();
        published = state.publishedOf(staging.table().name());
        yardstick = new PublishedSizes(staging, job.stored(), state);
        free = options.allowLoss() || staging.mayShrink();
        for (Unit unit : succession.units()) {
            succession.same(unit).flatMap(yardstick::of).ifPresent(size -> inherited.put(unit.name(), size));
        }
        job.source()
                .retained()
                .forEach(batch -> yardstick
                        .of(batch)
                        .ifPresent(size -> inherited.putIfAbsent(batch.unit().name(), size)));
    }

    /** A mirrored file that has only been renamed is not lost, nor is one that the model no longer asks for. */
    void checkUnits() {
        if (free
                || staging.growth() != IncrementalMode.WHOLE
                || published
                        .filter(table -> table.basis().definition().equals(staging.origin()))
                        .isEmpty()) {
            return;
        }
        Map<String, String> gone =
                new LinkedHashMap<>(published.orElseThrow().basis().units());
        List<Unit> arrived = job.source().units().stream()
                .filter(unit -> gone.remove(unit.name()) == null)
                .toList();
        List<String> contents = arrived.stream().map(Unit::content).collect(Collectors.toCollection(ArrayList::new));
        Set<String> names = job.source().units().stream()
                .map(unit -> FileNames.uncompressed(unit.name()))
                .collect(Collectors.toSet());
        gone.values().removeIf(contents::remove);
        gone.keySet().removeIf(name -> names.contains(FileNames.uncompressed(name)));
        if (!gone.isEmpty()) {
            String named = gone.keySet().stream().limit(MOST_NAMED).collect(Collectors.joining(", "));
            throw refusal(" has lost " + Counts.of(gone.size(), "file") + ": " + named
                    + (gone.size() > MOST_NAMED ? ", ..." : ""));
        }
    }

    /** The replaced files whose rows have to be looked for: large enough to judge, and not merely added to. */
    LostRows comparison(Session session) {
        LostRows comparison = new LostRows(session, job);
        if (!free && staging.growth() == IncrementalMode.FILES) {
            for (Unit unit : succession.units()) {
                succession
                        .replaced(unit)
                        .filter(old -> yardstick
                                .of(old)
                                .filter(size -> size.rows() >= FEWEST_ROWS_TO_JUDGE)
                                .isPresent())
                        .filter(old -> !job.damage().has(old))
                        .ifPresent(old -> comparison.add(old, unit, tolerated(old)));
            }
        }
        return comparison;
    }

    /** A batch that is not the published one may have used up its tenth. */
    private long tolerated(StagedBatch old) {
        return yardstick
                .of(old)
                .filter(size -> size.missing() == 0 && size.rows() == old.rows())
                .map(size -> size.rows() / 10)
                .orElse(0L);
    }

    /** Takes, by the id of a batch that was compared, its rows that no file has now. */
    void checkRows(StagingJob.Done done, Map<Long, Long> lost) {
        if (staging.growth() == IncrementalMode.SNAPSHOTS) {
            checkSnapshot(done);
            return;
        }
        if (staging.growth() == IncrementalMode.WHOLE) {
            published.ifPresent(
                    table -> judge("", "row", table.rows(), table.rows() - done.rows(), done.rows(), done.rejected()));
        }
        Map<String, StagedBatch> batches = new HashMap<>();
        done.batches().forEach(batch -> batches.put(batch.unit().name(), batch));
        for (Unit unit : succession.units()) {
            Optional<StagedBatch> old = succession.replaced(unit).or(() -> succession.same(unit));
            StagedBatch now = batches.get(unit.name());
            if (old.isPresent() && now != null && now.id() != old.get().id()) {
                yardstick.of(old.get()).ifPresent(size -> checkFile(size, old.get(), now, lost));
            }
        }
    }

    /** Where the old batch is not the published one, any row that it lacks may be a published one that is back. */
    private void checkFile(Size size, StagedBatch old, StagedBatch now, Map<Long, Long> lost) {
        long gone = lost.getOrDefault(old.id(), Math.max(0, old.rows() - now.rows()));
        long kept = old.rows() - gone;
        long back = Math.min(size.missing(), Math.max(0, now.rows() - kept));
        long missing = Math.min(size.rows(), size.missing() + (free ? size.rows() : gone));
        inherited.put(now.unit().name(), new Size(size.rows(), missing));
        // Rows may pass between the files of a mirrored glob, which is judged as a whole.
        long loss = staging.growth() == IncrementalMode.FILES ? size.rows() - kept - back : 0;
        // A loss that was allowed, and is staged, is not judged again for a mere rename.
        if (gone > 0 || !old.unit().content().equals(now.unit().content())) {
            judge(": " + now.unit().name(), "row", size.rows(), loss, now.rows(), now.rejected());
        }
    }

    private void checkSnapshot(StagingJob.Done done) {
        List<StagedBatch> today = done.batches().stream()
                .filter(batch -> batch.asOf().equals(Optional.of(options.day())))
                .toList();
        long rows = today.stream().mapToLong(StagedBatch::rows).sum();
        long rejected = today.stream().mapToLong(StagedBatch::rejected).sum();
        yardstick
                .of(options.day())
                .ifPresent(last -> judge(
                        ": the snapshot of " + options.day() + ", against the published one of " + last.getKey() + ",",
                        "row",
                        last.getValue().rows(),
                        last.getValue().rows() - rows,
                        rows,
                        rejected));
    }

    /** For a watermark that follows deletes, once some keys have been retired and while those of the source are at hand. */
    void checkKeys(Versions versions) {
        if (!free) {
            long last = yardstick.lastBatch();
            judge("", "key", versions.keysAsOf(last, false), versions.keysAsOf(last, true), versions.keysRead(), 0);
        }
    }

    /** What to remember with these batches. */
    Provenance provenance(List<StagedBatch> batches) {
        return job.source()
                .delivery()
                .provenance(
                        yardstick.publication(),
                        staging.growth() == IncrementalMode.WATERMARK
                                ? Map.of()
                                : yardstick.beside(batches, inherited));
    }

    private void judge(String unit, String noun, long before, long lost, long now, long rejected) {
        if (free) {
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
        return new LoadstarException(
                Fault.DATA,
                "Source '" + staging.name() + "'" + what
                        + ". Facts mirror their source, so they would lose those rows; nothing was staged.\n"
                        + (staging.growth() == IncrementalMode.FILES
                                ? "If it is a new delivery under an old name, set `incremental: deliveries` to keep both. "
                                : "")
                        + "If the delivery is incomplete, restore it"
                        + (job.source().spec().origin() instanceof Origin.Remote ? " and build with --refresh" : "")
                        + ". If this is right, build once with --allow-loss, or set `may_shrink: true` on the source.");
    }
}
