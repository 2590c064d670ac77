package dev.loadstar.internal.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.RowCount;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSource;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What has been done to a staging table by hand.
 *
 * @param found the number of rows that each edited batch has now, by its id
 * @param strays whether some rows belong to no recorded batch
 * @param unlisted the number of stray rows of each batch that once existed and is no longer recorded
 * @param dropped the columns that the table no longer has
 * @param differs whether only values differ from the source, which an earlier release may have read in another way
 */
record ManualEdits(
        Map<Long, Long> found, boolean strays, Map<Long, Long> unlisted, List<String> dropped, boolean differs) {
    private static final String COPY = "loadstar_copy";

    /** Unless {@code thorough}, a large table is only asked whether it has any row; a whole load counts the rest. */
    static ManualEdits of(Session session, State state, String source, boolean thorough) {
        List<StagedBatch> stored = state.batchesOf(source);
        String name = TableNames.staging(source);
        Map<Long, Long> found = new HashMap<>();

        StagedSource before = state.sourceOf(source);
        List<String> dropped =
                state.existing(name).map(shape -> dropped(session, shape)).orElse(List.of());
        // Without its batch or its number a row cannot be placed, and without every column versions cannot be compared.
        if (state.existing(name).isEmpty()
                || dropped.contains(Table.BATCH.name())
                || dropped.contains(Table.ROW.name())
                || (!dropped.isEmpty() && before.mode() == IncrementalMode.WATERMARK)) {
            stored.forEach(batch -> found.put(batch.id(), 0L));
            return new ManualEdits(found, false, Map.of(), dropped, false);
        }
        boolean intact = new RowCount(session, name).agreesWith(StagedBatch.totalRows(stored), thorough);
        if (intact && dropped.isEmpty()) {
            return new ManualEdits(found, false, Map.of(), dropped, false);
        }
        Map<Long, Long> counts = StagedTable.rowsByBatch(session, name);
        for (StagedBatch batch : stored) {
            long count = counts.getOrDefault(batch.id(), 0L);
            counts.remove(batch.id());
            if (count != batch.rows() || !dropped.isEmpty()) {
                found.put(batch.id(), count);
            }
        }
        boolean strays = !counts.isEmpty();
        counts.keySet().removeIf(id -> id < 1 || id > before.highestBatch());
        return new ManualEdits(found, strays, counts, dropped, false);
    }

    private static List<String> dropped(Session session, Table shape) {
        Set<String> present = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        session.run(open ->
                present.addAll(Statements.columns(open, session.transaction().render(Sql.table(shape.name())))
                        .keySet()));
        return Lists.filter(shape.columnNames(), name -> !present.contains(name));
    }

    /** What is left of the table that was staged. */
    Table remainsOf(Table shape) {
        List<Column> left = Lists.filter(shape.columns(), column -> !dropped.contains(column.name()));
        return new Table(shape.name(), shape.kind(), left, shape.primaryKey(), shape.naturalKey(), shape.references());
    }

    /** Reads the unchanged units again, and adds the batches whose staged values differ. */
    ManualEdits withEditedValues(Session session, StagingTask task, UnitLoad units) {
        List<BatchPlan.Entry> kept = Lists.filter(
                new BatchPlan(task).entries(), entry -> entry.staged().isPresent() && entry.isPresent());
        if (kept.isEmpty() || !task.table().isCurrent()) {
            return this;
        }
        Table staged = task.staging().table();

        Map<Long, Long> rows = units.withRetry(mode -> {
            StagedTable.createTransient(session, COPY, staged.columns(), List.of());
            Map<Long, Long> counts = new HashMap<>();
            for (BatchPlan.Entry entry : kept) {
                StagedBatch batch = entry.staged().orElseThrow();
                units.copy(COPY, entry.unit(), batch.id(), mode);
                counts.put(batch.id(), batch.rows());
            }
            return counts;
        });
        Sql differing = Sql.of("""
                select distinct _batch
                from (select {columns}, 1 as _side from {copy} union all select {columns}, -1 from {table} where {kept}) sides
                group by {columns} having sum(_side) <> 0""")
                .with("columns", Sql.names(staged.columnNames()))
                .with("copy", Sql.table(COPY))
                .with("table", staged)
                .with("kept", StagedTable.isIn(rows.keySet()));
        Map<Long, Long> edited = new HashMap<>(found);
        for (Row batch : session.query(differing, List.of(Type.INTEGER))) {
            edited.put(batch.number(0), rows.getOrDefault(batch.number(0), 0L));
        }
        session.execute(SqlStatement.dropTable(COPY));
        return new ManualEdits(edited, strays, unlisted, dropped, !isAny() && !edited.isEmpty());
    }

    /** For a source that this build uses and does not read. */
    void refuse(String source) {
        if (isAny()) {
            throw Fault.MODEL.failure("Source '" + source + "': " + TableNames.staging(source)
                    + " was changed by hand since it was staged. Run `loadstar stage PROJECT " + source
                    + " --refresh` first, or build with --refresh.");
        }
    }

    boolean isAny() {
        return strays || !found.isEmpty();
    }

    boolean has(StagedBatch batch) {
        return found.containsKey(batch.id());
    }

    long rowsOf(StagedBatch batch) {
        return found.getOrDefault(batch.id(), batch.rows());
    }
}
