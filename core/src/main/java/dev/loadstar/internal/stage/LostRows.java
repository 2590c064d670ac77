package dev.loadstar.internal.stage;

import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.stage.scan.ReadFingerprint;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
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
    private static final Sql BATCH = Sql.name(Table.BATCH.name());

    private final Session session;
    private final StagingJob job;

    /** The batches to compare, by the columns that can be. */
    private final Map<List<Column>, List<Long>> groups = new LinkedHashMap<>();

    /** By old batch. */
    private final Map<Long, Successor> successors = new HashMap<>();

    /** @param tolerated how many rows it may lack, whatever the other files have */
    private record Successor(String name, long tolerated) {}

    LostRows(Session session, StagingJob job) {
        this.session = session;
        this.job = job;
    }

    /** A file that has only been added to needs no comparison, and values that are now read otherwise allow none. */
    void add(StagedBatch old, Unit unit, long tolerated) {
        ScannedSource source = job.source();
        if (!source.reading().matches(old.reader())
                || source.source().orElseThrow().continues(unit, old.unit())) {
            return;
        }
        Map<String, ReadFingerprint.Filling> before = ReadFingerprint.of(old).columns();
        Map<String, ReadFingerprint.Filling> now = source.imprintOf(unit.name()).columns();
        List<Column> shared = job.staging().columns().stream()
                .filter(column -> {
                    ReadFingerprint.Filling was = before.get(column.name());
                    ReadFingerprint.Filling is = now.get(column.name());
                    return was != null
                            && is != null
                            && ReadFingerprint.widens(was.type(), is.type())
                            && was.format().equals(is.format());
                })
                .toList();
        List<String> key =
                job.staging().key().stream().map(Expression.Reference::column).toList();
        List<Column> keyed =
                shared.stream().filter(column -> key.contains(column.name())).toList();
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
            Table before = job.table().before().orElseThrow();
            List<Sql> values = group.getKey().stream()
                    .map(column -> Sql.of(
                            "{} as {}",
                            session.backend()
                                    .dialect()
                                    .render(Expressions.cast(
                                            Input.reference(before.column(column.name())), column.type())),
                            Sql.name(column.name())))
                    .toList();
            Sql rows = Sql.of(
                    "select {}, {} from {} {} where {}",
                    Sql.list(values),
                    BATCH,
                    job.table().name(),
                    Sql.name(Input.RELATION),
                    StagedTable.isIn(group.getValue()));
            session.execute(session.backend().dialect().createWorkTable(REPLACED + index++, rows, List.of()));
        }
    }

    /** By old batch. The other files, which may be many, are searched only if the successors lack too much. */
    Map<Long, Long> count(StagingJob.Done done) {
        Map<Long, Long> lost = new HashMap<>();
        Set<String> present = job.source().units().stream().map(Unit::name).collect(Collectors.toSet());
        int index = 0;
        for (Map.Entry<List<Column>, List<Long>> group : groups.entrySet()) {
            String replaced = REPLACED + index++;
            Sql old = Sql.table(replaced);
            Sql columns = Sql.names(group.getKey().stream().map(Column::name).toList());
            Set<String> near =
                    group.getValue().stream().map(id -> successorOf(id).name()).collect(Collectors.toSet());
            Map<Long, Long> missing = missing(old, columns, done, near);
            if (!near.equals(present)
                    && missing.entrySet().stream()
                            .anyMatch(batch -> batch.getValue()
                                    > successorOf(batch.getKey()).tolerated())) {
                missing = missing(old, columns, done, present);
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
    private Map<Long, Long> missing(Sql old, Sql columns, StagingJob.Done done, Set<String> files) {
        Map<Long, Long> lost = new HashMap<>();
        List<Long> delivered = done.batches().stream()
                .filter(batch -> files.contains(batch.unit().name()))
                .map(StagedBatch::id)
                .toList();
        session.stream(
                Sql.of("""
                            select _batch, sum(_copies - _delivered) from (
                              select _batch, count(*) as _copies,
                                sum(count(case when _batch = 0 then 1 end)) over (partition by {}) as _delivered
                              from (select {}, _batch from {} union all select {}, 0 from {} where {}) sides
                              group by {}, _batch) counted
                            where _batch <> 0 and _copies > _delivered group by _batch""", columns, columns, old, columns, job.table().name(), StagedTable.isIn(delivered), columns),
                List.of(Type.INTEGER, Type.INTEGER),
                row -> lost.put(row.number(0), row.number(1)));
        return lost;
    }
}
