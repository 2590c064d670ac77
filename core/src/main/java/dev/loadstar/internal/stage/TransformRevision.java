package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.SessionWorkspace;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Transform;
import dev.loadstar.internal.plan.delta.Differences;
import dev.loadstar.internal.plan.delta.Inputs;
import dev.loadstar.internal.plan.delta.Keys;
import dev.loadstar.internal.plan.delta.ResultChange;
import dev.loadstar.internal.plan.delta.StagedChanges;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.TooWide;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.step.Sizes;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Changes a transform's table by the rows that differ: those that go are taken out of their batches, and those that come
 * are a new batch. So its readers redo only what those rows reach.
 */
final class TransformRevision {
    /** The batches afterwards, and the rows of the inputs that were read. */
    record Result(List<StagedBatch> batches, long read) {}

    private final Session session;
    private final StagingTask task;
    private final Transform transform;
    private final SessionWorkspace work;
    private final WorkTables tables;
    private final StoredTable target;

    TransformRevision(Session session, StagingTask task) {
        this.session = session;
        this.task = task;
        transform = task.staging().transform().orElseThrow();
        work = new SessionWorkspace(session);
        tables = new WorkTables(work);
        target = StoredTable.unchanged(task.staging().table(), StagedBatch.totalRows(task.stored()));
    }

    /** By what the changes of its inputs reach. Empty if that is too much, and then nothing has changed. */
    Optional<Result> fromInputs(TransformBasis basis, State state) {
        return attempt(() -> {
            List<StoredTable> read = Lists.map(
                    task.staging().inputs(),
                    input -> StagedChanges.of(work, state.stagingOf(input).orElseThrow(), basis.since(input, state)));
            ResultChange result = new ResultChange(
                    Inputs.of(
                            tables,
                            read,
                            read.stream().mapToLong(StoredTable::size).max().orElse(0)),
                    transform.select(),
                    target);
            return new Result(apply(result, result.fromInputs()), result.read());
        });
    }

    /** By working it all out, and comparing. Empty if most rows differ. */
    Optional<Result> fromScratch(long read) {
        return attempt(() -> {
            ResultChange result = new ResultChange(Inputs.of(tables, List.of(), 0), transform.select(), target);
            return new Result(apply(result, result.fromScratch()), read);
        });
    }

    /** A value that fails is left to the load that starts over, which explains it. */
    private Optional<Result> attempt(Supplier<Result> revision) {
        try {
            Optional<Result> result = TooWide.unless(revision);
            work.end();
            return result;
        } catch (StatementFailure e) {
            if (e.kind() != SqlFailure.VALUE) {
                throw e;
            }
            session.rollback();
            return Optional.empty();
        }
    }

    private List<StagedBatch> apply(ResultChange result, Optional<Rel> difference) {
        if (difference.isEmpty()) {
            return task.stored();
        }
        Rel lost = ResultChange.signed(difference.get(), false);
        Reference total = tables.column("total", Type.INTEGER);
        Rel sum = new Rel.Group(
                lost,
                Map.of(),
                Map.of(total, new Aggregate(Aggregate.Kind.SUM, List.of(Differences.WEIGHT), Type.INTEGER)));
        long going = -work.number(tables.select(sum, Map.of("total", total)));
        if (Sizes.areMost(going, target.size())) {
            throw new TooWide();
        }
        Map<Long, Long> removed = going == 0 ? Map.of() : remove(result, lost, going);
        long id = task.newBatch(0);
        long added = insert(result, difference.get(), id);
        List<StagedBatch> batches = new ArrayList<>();
        for (StagedBatch batch : task.stored()) {
            long left = batch.rows() - removed.getOrDefault(batch.id(), 0L);
            if (left > 0) {
                batches.add(batch.as(batch.id(), left));
            }
        }
        batches.add(task.stored().get(task.stored().size() - 1).as(id, added));
        return batches;
    }

    /** Of equal rows, the last go first. Returns how many each batch has lost. */
    private Map<Long, Long> remove(ResultChange result, Rel lost, long expected) {
        List<Reference> id = Lists.map(
                StoredTable.ROW_ID,
                part -> Maps.get(WorkTables.named(result.scan().columns()), part.name()));
        Rel candidates = result.stored(
                Keys.of(tables, lost, result.soughtBy(Lists.map(task.staging().key(), Reference::column))));
        List<Reference> own = Lists.map(
                Lists.concat(result.columns(), List.of(Differences.WEIGHT)),
                column -> tables.column(column.column(), column.type()));
        Rel going = new Rel.Union(
                own, List.of(new Rel.Union.Branch(lost, Lists.concat(result.columns(), List.of(Differences.WEIGHT)))));
        Rel matched = new Rel.Join(
                Rel.Join.Kind.INNER,
                candidates,
                going,
                Lists.generate(
                        result.columns().size(),
                        i -> Logic.same(result.columns().get(i), own.get(i))));
        Reference copy = tables.column("copy", Type.INTEGER);
        WindowCall number = WindowCall.of(
                WindowCall.Function.ROW_NUMBER,
                Over.ordered(List.copyOf(result.columns()), Lists.map(id, SortKey::descending)));
        Rel chosen = new Rel.Filter(
                new Rel.Window(matched, Map.of(copy, number), List.of()),
                List.of(Snippet.compile(
                        "copy + weight <= 0", Map.of("copy", copy, "weight", own.get(own.size() - 1)))));
        Keys rows = Keys.of(tables, chosen, id);
        // A sum of doubles need not come out as it was stored.
        if (rows.size() != expected) {
            throw new TooWide();
        }
        target.index(work, StoredTable.ROW_ID);
        Sql isGoing = rows.conditions().get(0);
        task.table().removedRows().keep(isGoing);
        work.delete(target.name(), isGoing);
        return StagedTable.counts(
                session, Sql.of("select k._k1, count(*) from {} k group by k._k1", Sql.table(rows.table())));
    }

    private long insert(ResultChange result, Rel difference, long batch) {
        Reference place = tables.column("place", Type.INTEGER);
        Rel rows = Transform.numbered(
                target.table(),
                result.copies(difference),
                result.columns().get(0).relation(),
                place);
        Map<String, Expression> values = Maps.concat(
                WorkTables.named(result.columns()),
                Map.of(Table.BATCH.name(), Logic.number(batch), Table.ROW.name(), place));
        return work.execute(SqlStatement.insert(
                target.table(),
                tables.select(rows, Maps.of(target.table().columnNames(), name -> Maps.get(values, name)))));
    }
}
