package dev.loadstar.internal.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.SourceStore;
import dev.loadstar.internal.engine.store.StateStore;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.model.Incremental;
import dev.loadstar.internal.stage.relation.SourceQuery;
import dev.loadstar.internal.stage.scan.Retention;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.stage.scan.SourceScanner;
import dev.loadstar.internal.stage.scan.StagingOptions;
import dev.loadstar.internal.state.Provenance;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.internal.state.StagedSchema;
import dev.loadstar.internal.state.StagedSource;
import dev.loadstar.internal.state.State;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.sql.Table;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;

/** Brings staging up to date, each source in a transaction of its own. A unit that has not changed is not read. */
public final class Stager {
    private final Session session;
    private final StateStore store;
    private final State state;
    private final Journal journal;
    private final long run;
    private final StagingOptions options;
    private final Map<String, StagedSource> known;
    private final Map<String, StagedSchema> receipts;
    private final Map<String, Ledger.Staged> staged = new HashMap<>();
    private final Map<String, ManualEdits> damage = new HashMap<>();

    private long lastBatch;

    public Stager(Session session, State state, Journal journal, long run, StagingOptions options) {
        this.session = session;
        this.state = state;
        this.journal = journal;
        this.run = run;
        this.options = options;
        store = new StateStore(session);
        known = state.sources();
        receipts = new StateStore(session).stagedSchemas(state.relations());
        lastBatch =
                known.values().stream().mapToLong(StagedSource::highestBatch).reduce(state.highestBatch(), Math::max);
    }

    /** Stages a query after what it reads; the ledger has the sources in the order that they are given. */
    public void stage(List<Staging> sources, SourceScanner survey) {
        Retention.checkSelected(survey.toRead(sources), options);
        refuseLosses(sources, survey);
        survey.toRead(sources).forEach(source -> rememberGone(source.name(), survey.of(source)));
        Exclusion.enforce(session, state, survey, survey.toRead(sources));
        try {
            sources.stream()
                    .sorted(Comparator.comparingInt(source -> survey.order().indexOf(source.name())))
                    .forEach(source -> stage(source, survey));
        } finally {
            sources.stream()
                    .map(source -> staged.get(source.name()))
                    .filter(Objects::nonNull)
                    .forEach(journal::add);
        }
    }

    /** A name was found gone even if the build then fails, and must not return with other content unnoticed. */
    private void rememberGone(String name, ScannedSource source) {
        Provenance before = state.provenanceOf(name);
        Set<String> gone = source.delivery().succession().gone();
        if (source.delivery().kind() == Incremental.Kind.FILES
                && known.getOrDefault(name, StagedSource.NEW).growth() == IncrementalMode.FILES
                && !before.gone().containsAll(gone)) {
            new SourceStore(session, name).save(before.withGone(gone));
            session.commit();
        }
    }

    /** A loss that can be seen coming is refused before any row is read. */
    void refuseLosses(List<Staging> sources, SourceScanner survey) {
        StagingLosses losses = new StagingLosses();
        List<Staging> read = survey.toRead(sources);

        requireIntact(sources, read, survey);
        for (Staging staging : read) {
            StagingJob job = job(staging, surveyed(staging, survey));
            Provenance provenance = state.provenanceOf(staging.name());
            if (staging.growth() != IncrementalMode.WHOLE && !job.stored().isEmpty()) {
                job.source().delivery().check(staging.name(), options);
            }
            List<Unit> units = job.source().units();
            addUnlisted(job, losses);
            if (job.stored().isEmpty()) {
                losses.addAccumulated(
                        staging.name(),
                        job.before().growth(),
                        state.batchesOf(staging.name()),
                        units,
                        provenance,
                        "its `incremental` has changed");
            } else if (staging.growth() == IncrementalMode.WHOLE) {
                losses.addAccumulated(
                        staging.name(),
                        job.before().growth(),
                        job.stored(),
                        units,
                        provenance,
                        "it is no longer `incremental`");
            } else if (staging.growth() != IncrementalMode.WATERMARK) {
                BatchPlan.of(job, options, losses);
            }
        }
        known.forEach((name, before) -> {
            if (!survey.order().contains(name)) {
                List<StagedBatch> batches = state.batchesOf(name);
                Provenance provenance = state.provenanceOf(name);
                List<Unit> there = batches.stream()
                        .map(StagedBatch::unit)
                        .filter(unit -> before.growth() == IncrementalMode.FILES
                                && !provenance.deliveries()
                                && !provenance.gone().contains(unit.name())
                                && survey.hasFile(unit.name()))
                        .toList();
                losses.addAccumulated(
                        name, before.growth(), batches, there, provenance, "the source is no longer in the model");
            }
        });
        losses.refuseUnless(options.allowLoss());
    }

    /** Without its record a batch cannot be kept. Only the published ones can still be matched with their files. */
    private void addUnlisted(StagingJob job, StagingLosses losses) {
        Map<Long, Long> unlisted = job.damage().unlisted();
        if (unlisted.isEmpty() || job.before().growth() == IncrementalMode.WHOLE) {
            return;
        }
        Set<String> contents = job.source().units().stream().map(Unit::content).collect(Collectors.toSet());
        boolean readable = job.before().growth() == IncrementalMode.FILES
                && state.publishedOf(job.staging().table().name())
                        .map(Published::basis)
                        .filter(basis -> basis.batches().containsAll(unlisted.keySet())
                                && basis.units().size() == basis.batches().size()
                                && contents.containsAll(basis.units().values()))
                        .isPresent();
        if (!readable) {
            long rows = unlisted.values().stream().mapToLong(Long::longValue).sum();
            losses.add(
                    job.staging().name(),
                    "of " + Counts.of(rows, "row")
                            + ", all that it no longer gives, because staging or loadstar_batches was changed by hand",
                    StagingLosses.Advice.RESTORE);
        }
    }

    /** What is used as it is staged, and not read, cannot be mended. */
    private void requireIntact(List<Staging> sources, List<Staging> read, SourceScanner survey) {
        Set<String> used = new TreeSet<>();
        for (Staging staging : sources) {
            used.add(staging.name());
            used.addAll(survey.inputsOf(staging));
        }
        read.forEach(staging -> used.remove(staging.name()));
        for (String source : used) {
            requireIntact(source, damageOf(source));
        }
    }

    /** No row equation accounts for what a query reads, so that is counted before it runs, however large it is. */
    private void requireInputsIntact(Staging staging, SourceScanner survey) {
        if (!survey.inputsOf(staging).isEmpty()) {
            State now = store.read();
            survey.inputsOf(staging).forEach(input -> requireIntact(input, ManualEdits.of(session, now, input, true)));
        }
    }

    private static void requireIntact(String source, ManualEdits damage) {
        if (damage.isAny()) {
            throw new LoadstarException(
                    Fault.MODEL,
                    "Source '" + source + "': " + TableNames.staging(source)
                            + " was changed by hand since it was staged. Run `loadstar stage PROJECT " + source
                            + " --refresh` first, or build with --refresh.");
        }
    }

    private ManualEdits damageOf(String source) {
        return damage.computeIfAbsent(source, name -> ManualEdits.of(session, state, name, options.recount()));
    }

    ScannedSource surveyed(Staging staging, SourceScanner survey) {
        ScannedSource source = survey.of(staging);
        return survey.queryOf(staging)
                .map(this::content)
                .map(source::withContent)
                .orElse(source);
    }

    StagingJob job(Staging staging, ScannedSource source) {
        StagedSource before = known.getOrDefault(staging.name(), StagedSource.NEW);
        boolean alike = before.growth() == staging.growth()
                || Set.of(IncrementalMode.WHOLE, IncrementalMode.FILES)
                        .containsAll(List.of(before.growth(), staging.growth()));
        return new StagingJob(
                staging,
                source,
                new StagedTable(
                        session,
                        staging.table(),
                        state.existing(staging.table().name()).map(damageOf(staging.name())::remainsOf)),
                before,
                alike ? state.batchesOf(staging.name()) : List.of(),
                damageOf(staging.name()),
                lastBatch);
    }

    private void stage(Staging staging, SourceScanner survey) {
        if (survey.isRecalled(staging)) {
            if (!state.existing(staging.table().name()).orElseThrow().columns().containsAll(staging.values())) {
                throw new LoadstarException(
                        Fault.MODEL,
                        "Source '" + staging.name()
                                + "' was staged without the offsets of its timestamps. Run `loadstar stage PROJECT "
                                + staging.name() + "` first, or let the build read it.");
            }
            long rows = state.batchesOf(staging.name()).stream()
                    .mapToLong(StagedBatch::rows)
                    .sum();
            staged.put(staging.name(), new Ledger.Staged(staging.table().name(), rows, 0, 0));
            return;
        }
        StagingJob job = audited(recognised(job(staging, surveyed(staging, survey)), survey), survey);
        UnitLoad units = units(job, survey);
        String step = Ledger.stepOf(staging.table().name());
        ShrinkGuard guard = new ShrinkGuard(job, state, options);
        job.source()
                .delivery()
                .succession()
                .skipped()
                .forEach(sentence -> journal.warn("Source '" + staging.name() + "': " + sentence));
        if (staging.growth() == IncrementalMode.WATERMARK) {
            requireInputsIntact(staging, survey);
            WatermarkLoad load = new WatermarkLoad(session, job, units, guard, survey.timezone());
            journal.step(
                    step,
                    () -> finish(
                            job, survey, guard, load.run(survey.moment(), survey.refreshes(), options.allowLoss())));
            return;
        }
        StagingLosses losses = new StagingLosses();
        BatchLoad load = new BatchLoad(job, BatchPlan.of(job, options, losses), units);
        // What a query gives is known only now that its inputs are staged.
        losses.refuseUnless(options.allowLoss());
        Runnable work = () -> {
            if (!load.isIdle()) {
                requireInputsIntact(staging, survey);
                guard.checkUnits();
            }
            LostRows comparison = guard.comparison(session);
            StagingJob.Done done = load.run(comparison::remember);
            if (!load.isIdle()) {
                guard.checkRows(done, comparison.count(done));
            }
            if (job.source().delivery().kind() == Incremental.Kind.FILES && !survey.allowsRepeats(staging)) {
                load.refuseRepeats(done.batches());
            }
            finish(job, survey, guard, done);
        };
        if (load.isIdle()) {
            work.run();
        } else {
            journal.step(step, work);
        }
    }

    /** A refresh compares the rows that would stay with their files. A watermark and a table compare theirs anyway. */
    private StagingJob audited(StagingJob job, SourceScanner survey) {
        if (!survey.refreshes()
                || job.staging().growth() == IncrementalMode.WATERMARK
                || job.source().spec().origin() instanceof Origin.InWarehouse) {
            return job;
        }
        List<BatchPlan.Entry> entries =
                BatchPlan.of(job, options, new StagingLosses()).entries();
        return job.with(job.damage().withEdits(session, job, entries, units(job, survey)));
    }

    private UnitLoad units(StagingJob job, SourceScanner survey) {
        return new UnitLoad(session, journal, run, job.source(), survey.relationOf(job.staging()), survey.timezone());
    }

    /** A table that still has the staged rows keeps its batch, so that nothing is loaded from it again. */
    private StagingJob recognised(StagingJob job, SourceScanner survey) {
        Staging staging = job.staging();
        if (staging.growth() == IncrementalMode.WATERMARK
                || !job.table().isCurrent()
                || survey.queryOf(staging).filter(query -> !query.isVolatile()).isPresent()) {
            return job;
        }
        UnitLoad units = units(job, survey);
        return job.stored().stream()
                .filter(batch ->
                        batch.asOf().map(options.day()::equals).orElse(staging.growth() == IncrementalMode.WHOLE))
                .filter(batch -> units.wouldRepeat(staging.table().name(), batch))
                .findFirst()
                .map(batch -> job(staging, job.source().withContent(batch.unit().content())))
                .orElse(job);
    }

    /** All that a query's rows depend on. A file that was merely touched has a new stamp, so stamps are left out. */
    private String content(SourceQuery query) {
        if (query.isVolatile()) {
            // Like a table, it is new to every build until its rows are seen to be the staged ones.
            return UUID.randomUUID().toString();
        }
        State now = store.read();
        StringBuilder basis = new StringBuilder(query.text());
        for (String input : query.inputs().keySet()) {
            basis.append('\n')
                    .append(Definitions.staged(
                            now.existing(TableNames.staging(input)).map(Table::columns)));
            now.batchesOf(input)
                    .forEach(batch -> basis.append(Definitions.list(
                            Long.toString(batch.id()), batch.unit().content(), batch.reader(), batch.mapping())));
        }
        return Fingerprint.of(basis.toString());
    }

    private static Map<Long, StagedBatch> byId(List<StagedBatch> batches) {
        return batches.stream().collect(Collectors.toMap(StagedBatch::id, batch -> batch));
    }

    /** Records what differs from before, and commits it with the rows. */
    private void finish(StagingJob job, SourceScanner survey, ShrinkGuard guard, StagingJob.Done done) {
        String name = job.staging().name();
        Table table = job.staging().table();
        SourceStore records = new SourceStore(session, name);
        if (!table.equals(state.shapes().get(table.name()))) {
            store.save(table, state.publishedOf(table.name()));
        }
        Map<Long, StagedBatch> before = byId(state.batchesOf(name));
        Map<Long, StagedBatch> after = byId(done.batches());
        state.batchesOf(name).stream()
                .filter(batch -> !batch.equals(after.get(batch.id())))
                .forEach(batch -> records.forgetBatch(batch.id()));
        done.batches().stream()
                .filter(batch -> !batch.equals(before.get(batch.id())))
                .forEach(records::add);
        if (!done.source().equals(job.before())) {
            records.save(job.before(), done.source());
        }
        new BadRows(session, run, job.source()).followRenames(state.batchesOf(name), done.batches());
        Optional<StagedSchema> receipt = survey.receiptOf(job.staging());
        if (!receipt.equals(Optional.ofNullable(receipts.get(name)))) {
            receipt.ifPresentOrElse(records::save, records::forgetSchema);
        }
        Provenance provenance = guard.provenance(done.batches());
        if (!provenance.equals(state.provenanceOf(name))) {
            records.save(provenance);
        }
        session.commit();
        if (job.damage().isAny() && !job.stored().isEmpty()) {
            journal.warn(table.name()
                    + (job.damage().differs() ? " differed from its source." : " had been dropped or changed by hand.")
                    + " What its source still has was read again.");
        }
        lastBatch = Math.max(lastBatch, done.source().highestBatch());
        staged.put(name, new Ledger.Staged(table.name(), done.rows(), done.read(), done.rejected()));
    }
}
