package dev.loadstar.internal.stage;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.plan.schema.TableDefinition;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSource;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * What has been done to a staging table by hand.
 *
 * @param found by the id of a batch that is not as it was staged, the rows that it has now
 * @param strays whether there are rows of no batch
 * @param unlisted by the id of a batch that was staged and is no longer recorded, its rows; these are strays too
 * @param dropped the columns that the table no longer has
 * @param differs whether only values are not those of the source, which an earlier release may have read otherwise
 */
record ManualEdits(
        Map<Long, Long> found, boolean strays, Map<Long, Long> unlisted, List<String> dropped, boolean differs) {
    /** Up to here, counting is quick enough for every build. */
    private static final long MOST_ROWS_TO_COUNT = 1_000_000;

    private static final String COPY = "loadstar_copy";
    private static final Sql BATCH = Sql.name(Table.BATCH.name());

    /** Unless the look is thorough, a large table is only asked whether it has any row; a whole load counts the rest. */
    static ManualEdits of(Session session, State state, String source, boolean thorough) {
        List<StagedBatch> stored = state.batchesOf(source);
        String name = TableNames.staging(source);
        Map<Long, Long> found = new HashMap<>();
        Sql table = Sql.table(name);
        StagedSource before = state.sources().getOrDefault(source, StagedSource.NEW);
        List<String> dropped =
                state.existing(name).map(shape -> dropped(session, shape)).orElse(List.of());
        // Rows that have lost their batch or their number cannot be placed, nor versions be compared by some columns.
        if (state.existing(name).isEmpty()
                || dropped.contains(Table.BATCH.name())
                || dropped.contains(Table.ROW.name())
                || (!dropped.isEmpty() && before.growth() == IncrementalMode.WATERMARK)) {
            stored.forEach(batch -> found.put(batch.id(), 0L));
            return new ManualEdits(found, false, Map.of(), dropped, false);
        }
        long rows = stored.stream().mapToLong(StagedBatch::rows).sum();
        boolean intact = (thorough || rows <= MOST_ROWS_TO_COUNT)
                ? session.number(Sql.of("select count(*) from {}", table)) == rows
                : !session.query(Sql.of("select 1 from {} limit 1", table), List.of(Type.INTEGER))
                        .isEmpty();
        if (intact && dropped.isEmpty()) {
            return new ManualEdits(found, false, Map.of(), dropped, false);
        }
        Map<Long, Long> counts = new HashMap<>();
        session.stream(
                Sql.of("select {}, count(*) from {} group by {}", BATCH, table, BATCH),
                List.of(Type.INTEGER, Type.INTEGER),
                row -> counts.put(row.number(0), row.number(1)));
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
        Sql none = Sql.of("select * from {} where 1 = 0", Sql.table(shape.name()));
        session.run(open -> {
            try (Statement statement = Cancellation.statement(open);
                    ResultSet result =
                            statement.executeQuery(session.transaction().render(none))) {
                ResultSetMetaData columns = result.getMetaData();
                for (int i = 1; i <= columns.getColumnCount(); i++) {
                    present.add(columns.getColumnLabel(i));
                }
            }
        });
        return shape.columnNames().stream()
                .filter(name -> !present.contains(name))
                .toList();
    }

    /** What is left of the table that was staged. */
    Table remainsOf(Table shape) {
        List<Column> left = shape.columns().stream()
                .filter(column -> !dropped.contains(column.name()))
                .toList();
        return new Table(shape.name(), shape.kind(), left, shape.primaryKey(), shape.naturalKey(), shape.references());
    }

    /** Adds the batches whose values are not those that their unchanged units give. */
    ManualEdits withEdits(Session session, StagingJob job, List<BatchPlan.Entry> entries, UnitLoad units) {
        List<BatchPlan.Entry> kept = entries.stream()
                .filter(entry -> entry.staged().isPresent()
                        && entry.label().equals(entry.unit().name()))
                .toList();
        if (kept.isEmpty() || !job.table().isCurrent()) {
            return this;
        }
        Table staged = job.staging().table();
        Table copy = new Table(COPY, Table.Kind.STAGING, staged.columns(), List.of(), List.of(), List.of());
        Map<Long, Long> rows = units.paced(pace -> {
            session.execute(
                    TableDefinition.createTransient(copy, session.backend().dialect()));
            Map<Long, Long> counts = new HashMap<>();
            for (BatchPlan.Entry entry : kept) {
                StagedBatch batch = entry.staged().orElseThrow();
                units.copy(COPY, entry.unit(), batch.id(), pace);
                counts.put(batch.id(), batch.rows());
            }
            return counts;
        });
        Sql columns = Sql.names(staged.columnNames());
        Map<Long, Long> edited = new HashMap<>(found);
        session.stream(
                Sql.of(
                        """
                        select distinct {} from (select {}, 1 as _side from {} union all select {}, -1 from {} where {}) sides
                        group by {} having sum(_side) <> 0""",
                        BATCH,
                        columns,
                        Sql.table(COPY),
                        columns,
                        job.table().name(),
                        StagedTable.isIn(rows.keySet()),
                        columns),
                List.of(Type.INTEGER),
                row -> edited.put(row.number(0), rows.getOrDefault(row.number(0), 0L)));
        session.execute(SqlStatement.dropTable(COPY));
        return new ManualEdits(edited, strays, unlisted, dropped, !isAny() && !edited.isEmpty());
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
