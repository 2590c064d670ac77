package dev.loadstar.internal.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.stage.scan.Retention;
import dev.loadstar.internal.stage.scan.StagingOptions;
import dev.loadstar.internal.state.StagedBatch;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Staged data that a build would discard and could not read again. */
record Loss(String source, String what, Advice advice) {
    private static final int MOST_NAMED = 10;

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

    /** The loss of a whole batch; empty if it has no rows. */
    static Optional<Loss> of(String source, StagedBatch batch, String why, Advice advice) {
        String what = "the " + Counts.of(batch.rows(), "row") + " of " + Retention.label(batch) + ", because " + why;
        return batch.rows() > 0 ? Optional.of(new Loss(source, what, advice)) : Optional.empty();
    }

    static void refuse(List<Loss> losses, StagingOptions options) {
        if (options.allowLoss() || losses.isEmpty()) {
            return;
        }
        StringJoiner lines =
                new StringJoiner("\n").add("This build would discard staged data that cannot be read again:");
        losses.stream().limit(MOST_NAMED).forEach(loss -> lines.add("  - source '" + loss.source + "': " + loss.what));
        if (losses.size() > MOST_NAMED) {
            lines.add("  - and " + (losses.size() - MOST_NAMED) + " more");
        }
        losses.stream().map(Loss::advice).distinct().sorted().forEach(advice -> lines.add(advice.text));
        throw Fault.MODEL.failure(lines.toString());
    }
}
