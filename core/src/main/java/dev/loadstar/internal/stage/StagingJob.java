package dev.loadstar.internal.stage;

import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSource;
import java.util.List;

/**
 * One source's staging, before it starts.
 *
 * @param stored the batches whose rows may be kept: none if the table grew in another way
 * @param lastBatch the highest id that was ever given
 */
record StagingJob(
        Staging staging,
        ScannedSource source,
        StagedTable table,
        StagedSource before,
        List<StagedBatch> stored,
        ManualEdits damage,
        long lastBatch) {
    /**
     * What staging came to.
     *
     * @param batches all that the source has now
     * @param read the rows taken from the source, the rejected ones included
     */
    record Done(StagedSource source, List<StagedBatch> batches, long read, long rejected) {
        long rows() {
            return batches.stream().mapToLong(StagedBatch::rows).sum();
        }
    }

    StagingJob with(ManualEdits found) {
        return new StagingJob(staging, source, table, before, stored, found, lastBatch);
    }

    long highest(List<StagedBatch> batches) {
        return batches.stream().mapToLong(StagedBatch::id).reduce(before.highestBatch(), Math::max);
    }
}
