package dev.loadstar.internal.stage;

import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.stage.scan.StagingOptions;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSource;
import dev.loadstar.spi.source.Field;
import java.util.List;

/**
 * One source that is about to be staged, and what staging holds of it.
 *
 * @param stored the batches whose rows may be kept: none if the source's {@code incremental} has changed
 * @param lastBatch the highest batch id that any source has ever had
 */
record StagingTask(
        Staging staging,
        ScannedSource source,
        StagedTable table,
        StagedSource before,
        List<StagedBatch> stored,
        ManualEdits edits,
        long lastBatch,
        StagingOptions options) {
    /**
     * What staging holds afterwards.
     *
     * @param read the rows taken from the source, the rejected ones included
     */
    record Result(StagedSource source, List<StagedBatch> batches, long read, long rejected) {
        long rows() {
            return StagedBatch.totalRows(batches);
        }
    }

    String name() {
        return staging.name();
    }

    IncrementalMode mode() {
        return staging.mode();
    }

    StagingTask with(ManualEdits found) {
        return new StagingTask(staging, source, table, before, stored, found, lastBatch, options);
    }

    /** The id for a new batch, by its place among those that this task may add, from 0. */
    long newBatch(int place) {
        return lastBatch + place + 1;
    }

    /** A batch of this source as it is read now. */
    StagedBatch batch(long id, BatchPlan.Entry entry, long ordinal, String reader, UnitLoad.Count count) {
        String mapping = source.fingerprintOf(entry.label()).text();
        List<Field> fields = source.fieldsOf(entry.label());
        return new StagedBatch(
                id, entry.unit(), ordinal, reader, mapping, fields, count.rows(), count.rejected(), entry.day());
    }

    long highestBatch(List<StagedBatch> batches) {
        return batches.stream().mapToLong(StagedBatch::id).reduce(before.highestBatch(), Math::max);
    }
}
