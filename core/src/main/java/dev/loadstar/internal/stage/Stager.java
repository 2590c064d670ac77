package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.SourceStore;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.model.DimensionModel;
import dev.loadstar.internal.model.FactModel;
import dev.loadstar.internal.model.Incremental;
import dev.loadstar.internal.model.InputModel;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.stage.scan.Retention;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.stage.scan.SourceScanner;
import dev.loadstar.internal.stage.scan.StagedSchemas;
import dev.loadstar.internal.stage.scan.StagingOptions;
import dev.loadstar.internal.state.Provenance;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSchema;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.sql.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Brings staging up to date, each source in a transaction of its own. A unit that has not changed is not read. */
public final class Stager {
    private final Session session;
    private final State state;
    private final Journal journal;
    private final long run;
    private final StagingOptions options;
    private final SourceScanner scanner;
    private final StagingTasks tasks;
    private final Map<String, StagedSchema> schemas;
    private final Map<String, Ledger.Staged> staged = new HashMap<>();

    public Stager(
            Session session, State state, Journal journal, long run, StagingOptions options, SourceScanner scanner) {
        this.session = session;
        this.state = state;
        this.journal = journal;
        this.run = run;
        this.options = options;
        this.scanner = scanner;
        tasks = new StagingTasks(session, state, scanner, options);
        schemas = new StateStore(session).stagedSchemas(state.relations());
    }

    /** Stages a query after what it reads; the ledger has the sources in the order that they are given. */
    public void stage(List<Staging> sources) {
        List<Staging> read = scanner.toRead(sources);
        Retention.checkSelected(read, options);
        new LossCheck(tasks, state, scanner).refuse(sources, options);
        read.forEach(staging -> recordMissingFiles(scanner.of(staging)));
        ExcludedColumns.clearLogs(session, state, scanner, read);
        try {
            List<Staging> ordered = scanner.inOrder(sources);
            for (int i = 0; i < ordered.size(); i++) {
                prepare(ordered.subList(i + 1, ordered.size()));
                stageSource(ordered.get(i));
            }
        } finally {
            sources.stream()
                    .map(source -> staged.get(source.name()))
                    .filter(Objects::nonNull)
                    .forEach(journal::add);
        }
    }

    /** What a watermark asks for is known only in its turn, and {@code --refresh} may read a source before its step. */
    private void prepare(List<Staging> coming) {
        if (!scanner.refreshes()) {
            scanner.overlap()
                    .prepare(scanner.toRead(coming).stream()
                            .filter(staging -> staging.mode() != IncrementalMode.WATERMARK)
                            .map(scanner::of)
                            .toList());
        }
    }

    /** Commits at once: even if this build fails, a later one must notice a missing file that returns with other content. */
    private void recordMissingFiles(ScannedSource source) {
        Provenance before = state.provenanceOf(source.name());
        Set<String> gone = source.changes().matching().gone();
        if (source.changes().kind() == Incremental.Kind.FILES
                && state.sourceOf(source.name()).mode() == IncrementalMode.FILES
                && !before.gone().containsAll(gone)) {
            new SourceStore(session, source.name()).save(before.withGone(gone));
            session.commit();
        }
    }

    private void stageSource(Staging staging) {
        if (scanner.isTakenAsStaged(staging)) {
            keep(staging);
            return;
        }
        if (staging.transform().isPresent()) {
            stageTransform(tasks.of(staging));
            return;
        }
        StagingTask task = withEditedValues(withUnchangedTable(tasks.of(staging)));
        String step = Ledger.stepOf(staging.table().name());
        ShrinkGuard guard = new ShrinkGuard(task, state);
        for (String sentence : task.source().changes().matching().skipped()) {
            journal.warn("Source '" + staging.name() + "': " + sentence);
        }
        if (task.mode() == IncrementalMode.WATERMARK) {
            requireInputsIntact(staging);
            WatermarkLoad load = new WatermarkLoad(session, task, units(task), guard);
            journal.step(step, () -> finish(task, guard, load.run(scanner.moment(), scanner.refreshes())));
            return;
        }
        BatchPlan plan = new BatchPlan(task);
        // A query's losses are known only now that its inputs are staged.
        Loss.refuse(plan.losses(), options);
        BatchLoad load = new BatchLoad(task, plan, units(task));
        if (load.isIdle()) {
            finish(task, guard, load.keep());
        } else {
            journal.step(step, () -> {
                scanner.overlap().await(staging.name());
                requireInputsIntact(staging);
                finish(task, guard, load.run(guard, session, isCompared(staging)));
            });
        }
    }

    private void stageTransform(StagingTask task) {
        Staging staging = task.staging();
        TransformStaging transform = new TransformStaging(
                session, task, scanner.queryOf(staging).orElseThrow(), new StateStore(session).read());
        ShrinkGuard guard = new ShrinkGuard(task, state);
        boolean differs = scanner.refreshes() && transform.isIdle() && transform.differs();
        if (transform.isIdle() && !differs) {
            finish(task, guard, transform.keep());
            return;
        }
        journal.step(Ledger.stepOf(staging.tableName()), () -> {
            StagingTask.Result result =
                    transform.run(units(task), scanner.refreshes(), () -> requireInputsIntact(staging));
            guard.checkRows(result, Map.of());
            finish(task, guard, result);
        });
        if (differs) {
            warnOfEdits(staging.table(), true);
        }
    }

    /** Whether a table joins it or a query reads it. Those gain from knowing the rows that differ, even if it is all read anew. */
    private boolean isCompared(Staging staging) {
        Model model = scanner.model();
        Stream<InputModel> inputs = Stream.concat(
                model.factsAndBridges().stream().map(FactModel::input),
                model.dimensions().stream()
                        .flatMap(dimension -> dimension.members() instanceof DimensionModel.Sourced sourced
                                ? Stream.of(sourced.input())
                                : Stream.empty()));
        return inputs.flatMap(input -> input.joins().stream())
                        .anyMatch(join -> join.from().text().equals(staging.name()))
                || scanner.withReaders(staging.name()).size() > 1;
    }

    /** For a source that this build takes as it was staged. */
    private void keep(Staging staging) {
        String name = staging.name();
        if (!state.stagingOf(name).orElseThrow().columns().containsAll(staging.values())) {
            throw StagedSchemas.stageFirst(name, "was staged without the offsets of its timestamps");
        }
        staged.put(name, new Ledger.Staged(staging.table().name(), StagedBatch.totalRows(state.batchesOf(name)), 0, 0));
    }

    /** No later count would reveal rows that are missing from a query's inputs, so they are counted first, however large. */
    private void requireInputsIntact(Staging staging) {
        if (!staging.inputs().isEmpty()) {
            State now = new StateStore(session).read();
            staging.inputs()
                    .forEach(input -> ManualEdits.of(session, now, input, true).refuse(input));
        }
    }

    /** With {@code --refresh}, compares the rows that would stay with their files. A watermark and a table always compare theirs. */
    private StagingTask withEditedValues(StagingTask task) {
        if (!scanner.refreshes()
                || task.mode() == IncrementalMode.WATERMARK
                || task.source().spec().origin() instanceof Origin.InWarehouse) {
            return task;
        }
        return task.with(task.edits().withEditedValues(session, task, units(task)));
    }

    /** A table or a volatile query that still gives the staged rows keeps its batch, so that nothing is loaded from it again. */
    private StagingTask withUnchangedTable(StagingTask task) {
        Staging staging = task.staging();
        if (task.mode() == IncrementalMode.WATERMARK
                || !task.table().isCurrent()
                || scanner.queryOf(staging).filter(query -> !query.isVolatile()).isPresent()) {
            return task;
        }
        UnitLoad units = units(task);
        return task.stored().stream()
                .filter(batch -> batch.asOf().map(options.day()::equals).orElse(task.mode() == IncrementalMode.WHOLE))
                .filter(batch -> units.wouldRepeat(staging.table().name(), batch))
                .findFirst()
                .map(batch -> tasks.of(staging, task.source().withContent(batch.content())))
                .orElse(task);
    }

    private UnitLoad units(StagingTask task) {
        return new UnitLoad(session, journal, run, task.staging(), task.source(), scanner.relationOf(task.staging()));
    }

    /** Records what differs from before, and commits it with the rows. */
    private void finish(StagingTask task, ShrinkGuard guard, StagingTask.Result result) {
        String name = task.name();
        Table table = task.staging().table();
        SourceStore store = new SourceStore(session, name);
        if (!table.equals(state.shapes().get(table.name()))) {
            new StateStore(session).save(table, state.publishedOf(table.name()));
        }
        store.saveBatches(state.batchesOf(name), result.batches());
        if (!result.source().equals(task.before())) {
            store.save(task.before(), result.source());
        }
        new BadRows(session, run, task.source()).followRenames(state.batchesOf(name), result.batches());
        Optional<StagedSchema> schema = scanner.schemaOf(task.staging());
        if (!schema.equals(Optional.ofNullable(schemas.get(name)))) {
            schema.ifPresentOrElse(store::save, store::forgetSchema);
        }
        Provenance provenance = guard.provenance(result.batches());
        if (!provenance.equals(state.provenanceOf(name))) {
            store.save(provenance);
        }
        session.commit();
        if (task.edits().isAny() && !task.stored().isEmpty()) {
            warnOfEdits(table, task.edits().differs());
        }
        tasks.usedBatch(result.source().highestBatch());
        staged.put(name, new Ledger.Staged(table.name(), result.rows(), result.read(), result.rejected()));
    }

    private void warnOfEdits(Table table, boolean onlyValues) {
        journal.warn(
                table.name() + (onlyValues ? " differed from its source." : " had been dropped or changed by hand.")
                        + " What its source still has was read again.");
    }
}
