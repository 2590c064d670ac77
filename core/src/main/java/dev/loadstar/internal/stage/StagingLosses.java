package dev.loadstar.internal.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.stage.scan.Retention;
import dev.loadstar.internal.state.Provenance;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.source.Unit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What a build would discard from staging and could not read again. */
final class StagingLosses {
    /** The way out, with which the refusal ends. */
    enum Advice {
        UNDO("Undo the change, or build once with --allow-loss if this is meant."),
        RESTORE(
                "Restore that table from a backup, or put those files or rows back in the source. To go on without them, build once with --allow-loss."),
        DROP_MISTYPED(
                "Build once with --allow-loss to drop the snapshots that are ahead of the clock. The others stay.");

        private final String text;

        Advice(String text) {
            this.text = text;
        }
    }

    private static final int MOST_NAMED = 10;

    private final List<String> lines = new ArrayList<>();
    private final Set<Advice> advices = EnumSet.noneOf(Advice.class);

    void add(String source, String what) {
        add(source, what, Advice.UNDO);
    }

    void add(String source, String what, Advice advice) {
        advices.add(advice);
        lines.add("source '" + source + "': " + what);
    }

    void add(String source, StagedBatch batch, String why) {
        add(source, batch, why, Advice.UNDO);
    }

    void add(String source, StagedBatch batch, String why, Advice advice) {
        if (batch.rows() > 0) {
            add(
                    source,
                    "the " + Counts.of(batch.rows(), "row") + " of " + Retention.label(batch) + ", because " + why,
                    advice);
        }
    }

    /** All that a source has accumulated beyond the units that it gives now. */
    void addAccumulated(
            String source,
            IncrementalMode growth,
            List<StagedBatch> stored,
            List<Unit> units,
            Provenance before,
            String why) {
        Set<String> contents = units.stream().map(Unit::content).collect(Collectors.toSet());
        switch (growth) {
            case WHOLE -> {}
            case FILES -> Retention.gone(stored, units, before).forEach(batch -> add(source, batch, why));
            case SNAPSHOTS -> {
                boolean several =
                        stored.stream().map(StagedBatch::asOf).distinct().count() > 1;
                stored.stream()
                        .filter(batch ->
                                several || !contents.contains(batch.unit().content()))
                        .forEach(batch -> add(source, batch, why));
            }
            case WATERMARK -> {
                long rows = stored.stream().mapToLong(StagedBatch::rows).sum();
                if (rows > 0) {
                    add(
                            source,
                            "of its " + Counts.of(rows, "row") + ", all that it has since changed or purged, because "
                                    + why);
                }
            }
        }
    }

    void refuseUnless(boolean allowed) {
        if (allowed || lines.isEmpty()) {
            return;
        }
        throw new LoadstarException(
                Fault.MODEL,
                "This build would discard staged data that cannot be read again:"
                        + lines.stream()
                                .limit(MOST_NAMED)
                                .map(line -> "\n  - " + line)
                                .collect(Collectors.joining())
                        + (lines.size() > MOST_NAMED ? "\n  - and " + (lines.size() - MOST_NAMED) + " more" : "")
                        + "\n"
                        + advices.stream().map(advice -> advice.text).collect(Collectors.joining("\n")));
    }
}
