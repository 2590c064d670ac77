package dev.loadstar.internal.plan.scope;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.state.StagedBatch;
import java.util.List;

/** What has changed in a table since one of its readers was last loaded. The reader maps it to a {@link LoadScope}. */
public sealed interface Delta {
    Delta NOTHING = new Nothing();

    Delta MEMBERS = new Members();

    record Nothing() implements Delta {}

    /** Takes what happened to the table, in words that follow its name. */
    record Everything(String cause) implements Delta {}

    /**
     * Some of a staging table's rows have come or gone. Batch ids only grow, so one id tells which the reader has consumed.
     *
     * @param staged all that the table has now
     * @param last the highest id that the reader has consumed
     * @param consumed the rows that the table had then
     */
    record Batches(List<StagedBatch> staged, long last, long consumed) implements Delta {
        /** For a reader that has consumed all of them. */
        public static Batches none(List<StagedBatch> staged) {
            return new Batches(
                    staged, staged.stream().mapToLong(StagedBatch::id).max().orElse(0), StagedBatch.totalRows(staged));
        }

        public List<StagedBatch> added() {
            return Lists.filter(staged, batch -> batch.id() > last);
        }

        public long size() {
            return StagedBatch.totalRows(staged);
        }

        public long addedRows() {
            return StagedBatch.totalRows(added());
        }

        public long removedRows() {
            return consumed - (size() - addedRows());
        }

        public boolean isEmpty() {
            return added().isEmpty() && removedRows() == 0;
        }
    }

    /** A dimension may gain members or shift versions. Whether it has is known only after its load. */
    record Members() implements Delta {}
}
