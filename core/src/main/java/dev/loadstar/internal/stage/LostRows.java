package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.stage.scan.ReadFingerprint;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Counts the rows of replaced files that no file of this build has: by the source's key, or else by their values. */
final class LostRows {
    private static final String REPLACED = "loadstar_replaced_";

    private final Session session;
    private final StagingTask task;

    /** The old batches, grouped by the columns on which they are compared. */
    private final Map<List<Column>, List<Long>> groups = new LinkedHashMap<>();

    /** By old batch. */
    private final Map<Long, Successor> successors = new HashMap<>();

    /** The file that replaces a batch. If it lacks at most {@code tolerated} rows, no other file is searched for them. */
    private record Successor(String name, long tolerated) {}

    LostRows(Session session, StagingTask task) {
        this.session = session;
        this.task = task;
    }

    /** Skips a file that has only been appended to, and one whose values are now read in another way. */
    void add(StagedBatch old, Unit unit, long tolerated) {
        ScannedSource source = task.source();
        if (!source.reading().matches(old.reader())
                || source.source().orElseThrow().continues(unit, old.unit())) {
            return;
        }
        Map<String, ReadFingerprint.ColumnRead> before = ReadFingerprint.of(old).columns();
        Map<String, ReadFingerprint.ColumnRead> now =
                source.fingerprintOf(unit.name()).columns();
        List<Column> shared = Lists.filter(task.staging().columns(), column -> {
            ReadFingerprint.ColumnRead was = before.get(column.name());
            ReadFingerprint.ColumnRead is = now.get(column.name());
            return was != null
                    && is != null
                    && ReadFingerprint.widens(was.type(), is.type())
                    && was.format().equals(is.format());
        });
        List<String> key = Lists.map(task.staging().key(), Expression.Reference::column);
        List<Column> keyed = Lists.filter(shared, column -> key.contains(column.name()));
        List<Column> columns = !key.isEmpty() && keyed.size() == key.size() ? keyed : shared;
        if (!columns.isEmpty()) {
            groups.computeIfAbsent(columns, any -> new ArrayList<>()).add(old.id());
            successors.put(old.id(), new Successor(unit.name(), tolerated));
        }
    }

    /** Copies the old rows aside, before they are deleted. */
    void remember() {
        int index = 0;
        for (Map.Entry<List<Column>, List<Long>> group : groups.entrySet()) {
            Table before = task.table().before().orElseThrow();
            List<Sql> values = Lists.map(
                    group.getKey(),
                    column -> Sql.of(
                            "{} as {}",
                            task.table().converted(before.column(column.name()), column.type()),
                            Sql.name(column.name())));
            Sql rows = Sql.of("select {values}, _batch from {table} {alias} where {replaced}")
                    .with("values", values)
                    .with("table", before)
                    .with("alias", Sql.name(Input.RELATION))
                    .with("replaced", StagedTable.isIn(group.getValue()));
            session.execute(session.backend().dialect().createWorkTable(REPLACED + index++, rows, List.of()));
        }
    }

    /** The lost rows of each old batch. The other files, which may be many, are searched only if its successor lacks too many. */
    Map<Long, Long> count(StagingTask.Result result) {
        Map<Long, Long> lost = new HashMap<>();
        Set<String> present = task.source().unitNames();
        int index = 0;
        for (Map.Entry<List<Column>, List<Long>> group : groups.entrySet()) {
            String replaced = REPLACED + index++;
            Sql old = Sql.table(replaced);
            Sql columns = Sql.names(Lists.map(group.getKey(), Column::name));
            Set<String> near =
                    group.getValue().stream().map(id -> successorOf(id).name()).collect(Collectors.toSet());
            Map<Long, Long> missing = missing(old, columns, result, near);
            if (!near.equals(present)
                    && missing.entrySet().stream()
                            .anyMatch(batch -> batch.getValue()
                                    > successorOf(batch.getKey()).tolerated())) {
                missing = missing(old, columns, result, present);
            }
            group.getValue().forEach(id -> lost.put(id, 0L));
            lost.putAll(missing);
            session.execute(SqlStatement.dropTable(replaced));
        }
        return lost;
    }

    private Successor successorOf(long batch) {
        return Objects.requireNonNull(successors.get(batch));
    }

    /** The old rows that some files lack. A row that was there several times has to be there as often. */
    private Map<Long, Long> missing(Sql old, Sql columns, StagingTask.Result result, Set<String> files) {
        List<Long> delivered = result.batches().stream()
                .filter(batch -> files.contains(batch.name()))
                .map(StagedBatch::id)
                .toList();
        Sql query = Sql.of("""
                select _batch, sum(_copies - _delivered) from (
                  select _batch, count(*) as _copies,
                         sum(count(case when _batch = 0 then 1 end)) over (partition by {columns}) as _delivered
                  from (select {columns}, _batch from {old} union all select {columns}, 0 from {table} where {delivered}) sides
                  group by {columns}, _batch) counted
                where _batch <> 0 and _copies > _delivered group by _batch""")
                .with("columns", columns)
                .with("old", old)
                .with("table", task.staging().table())
                .with("delivered", StagedTable.isIn(delivered));
        return StagedTable.counts(session, query);
    }
}
