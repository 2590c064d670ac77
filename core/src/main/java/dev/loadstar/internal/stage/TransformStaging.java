package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.stage.relation.SourceQuery;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSource;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.source.Unit;
import java.util.List;
import java.util.Optional;

/** Brings a transform's table up to date in the cheapest way that is open: not at all, by its inputs' changes, by comparison, or anew. */
final class TransformStaging {
    private final Session session;
    private final StagingTask task;
    private final State state;
    private final TransformBasis basis;

    /** The state is as this build has staged the inputs. */
    TransformStaging(Session session, StagingTask task, SourceQuery query, State state) {
        this.session = session;
        this.task = task;
        this.state = state;
        basis = TransformBasis.of(task, query, state);
    }

    /** Whether its rows are what its inputs give. */
    boolean isIdle() {
        return isIntact()
                && newest().content().equals(unit().content())
                && newest().reader().equals(task.source().reader());
    }

    /** Whether only its inputs have changed, so that its rows can be revised. */
    boolean isRevisable() {
        return isIntact()
                && before().filter(old -> old.query().equals(basis.query())).isPresent();
    }

    private boolean isIntact() {
        return !task.stored().isEmpty()
                && task.table().isCurrent()
                && !task.edits().isAny()
                && task.before().mode() == task.mode();
    }

    StagingTask.Result keep() {
        return result(task.stored(), 0);
    }

    /** Whether an idle transform's table has other values than its query gives. It changes nothing. */
    boolean differs() {
        boolean same = new TransformRevision(session, task)
                .fromScratch(0)
                .filter(found -> found.batches().equals(task.stored()))
                .isPresent();
        session.rollback();
        return !same;
    }

    /**
     * @param refresh whether its stored rows may have been edited, and so are not to be compared with
     * @param requireInputs makes sure of all rows of its inputs, before they are all read
     */
    StagingTask.Result run(UnitLoad units, boolean refresh, Runnable requireInputs) {
        boolean revisable = isRevisable() && !refresh;
        Optional<TransformRevision.Result> revised = before().filter(
                        old -> revisable && old.columns().equals(basis.columns()))
                .flatMap(old -> new TransformRevision(session, task).fromInputs(old, state));
        long all = task.staging().inputs().stream()
                .mapToLong(input -> StagedBatch.totalRows(state.batchesOf(input)))
                .sum();
        if (revised.isEmpty()) {
            requireInputs.run();
            revised = revisable ? new TransformRevision(session, task).fromScratch(all) : Optional.empty();
        }
        return revised.map(done -> result(done.batches(), done.read()))
                .orElseGet(() -> result(List.of(anew(units)), all));
    }

    private StagedBatch anew(UnitLoad units) {
        long id = task.newBatch(0);
        UnitLoad.Count count = units.withRetry(mode -> {
            task.table().recreate();
            return units.rows(task.staging().tableName(), unit(), id, Optional.empty(), mode);
        });
        task.table().analyze(count.rows(), count.rows());
        return task.batch(
                id,
                new BatchPlan.Entry(unit(), Optional.empty(), unit().name(), Optional.empty()),
                1,
                task.source().reader(),
                count);
    }

    /** The batches in order, of which the newest says what they were all made from. */
    private StagingTask.Result result(List<StagedBatch> batches, long read) {
        List<StagedBatch> stamped = Lists.generate(batches.size(), i -> {
            StagedBatch batch = batches.get(i);
            Unit unit = i == batches.size() - 1
                    ? new Unit(unit().name(), basis.stamp(), unit().content())
                    : new Unit(unit().name(), "", batch.content());
            return new StagedBatch(
                    batch.id(),
                    unit,
                    i + 1L,
                    batch.reader(),
                    batch.mapping(),
                    batch.fields(),
                    batch.rows(),
                    0,
                    Optional.empty());
        });
        return new StagingTask.Result(StagedSource.of(task.mode(), task.highestBatch(stamped)), stamped, read, 0);
    }

    private Optional<TransformBasis> before() {
        return task.stored().isEmpty() ? Optional.empty() : TransformBasis.of(newest());
    }

    private StagedBatch newest() {
        return task.stored().get(task.stored().size() - 1);
    }

    private Unit unit() {
        return task.source().units().get(0);
    }
}
