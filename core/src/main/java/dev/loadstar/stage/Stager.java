package dev.loadstar.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.ledger.Journal;
import dev.loadstar.ledger.Ledger;
import dev.loadstar.ledger.Progress;
import dev.loadstar.schema.TableDefinition;
import dev.loadstar.session.Session;
import dev.loadstar.session.StatementFailure;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Pace;
import dev.loadstar.spi.source.Read;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.star.Staging;
import dev.loadstar.state.ControlTable;
import dev.loadstar.state.StagedBatch;
import dev.loadstar.state.State;
import dev.loadstar.state.StateStore;
import dev.loadstar.text.Fingerprint;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** Brings staging up to date, each source in a transaction of its own. A unit that has not changed is not read. */
public final class Stager {
    /** What a source's staging needs: batches to keep and to delete, and units to read, with their ordinals. */
    private record Work(
            Staging staging,
            Surveyed source,
            Optional<QueryLoad> query,
            boolean recreate,
            Map<Integer, StagedBatch> kept,
            List<StagedBatch> stale,
            List<Integer> pending) {}

    private final Session session;
    private final StateStore store;
    private final State state;
    private final Journal journal;
    private final long run;
    private final boolean allowLoss;
    private final Map<String, Ledger.Staged> staged = new HashMap<>();
    private long lastBatch;

    public Stager(Session session, State state, Journal journal, long run, boolean allowLoss) {
        this.session = session;
        this.state = state;
        this.journal = journal;
        this.run = run;
        this.allowLoss = allowLoss;
        store = new StateStore(session);
        lastBatch = state.highestBatch();
    }

    /** Stages a query after what it reads; the ledger has the sources in the order that they are given. */
    public void stage(List<Staging> sources, Survey survey) {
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

    private void stage(Staging staging, Survey survey) {
        Surveyed source = survey.of(staging);
        Optional<SourceQuery> query = survey.queryOf(staging);
        Work work = work(
                staging,
                query.map(this::content).map(source::withContent).orElse(source),
                query.map(sql -> new QueryLoad(session, staging, source, sql, survey.timezone())));
        if (!work.recreate()
                && alterations(staging.table()).isEmpty()
                && work.stale().isEmpty()
                && work.pending().isEmpty()) {
            finish(work, List.of());
            return;
        }
        journal.step(Ledger.stepOf(staging.table().name()), () -> {
            Optional<ShrinkGuard> guard = state.publishedOf(staging.table().name())
                    .filter(published -> !allowLoss && !staging.mayShrink())
                    .map(published -> new ShrinkGuard(staging, published));
            guard.ifPresent(shrink -> shrink.checkUnits(work.source().units()));
            List<StagedBatch> added = replace(work);
            guard.ifPresent(shrink -> shrink.checkRows(rows(work.kept().values()) + rows(added), rejected(added)));
            session.backend().dialect().analyze(staging.table().name()).ifPresent(session::execute);
            finish(work, added);
        });
    }

    /** All that a query's rows depend on. A file that was merely touched has a new stamp, so stamps are left out. */
    private String content(SourceQuery query) {
        State now = store.read();
        StringBuilder basis = new StringBuilder(query.text());
        for (String input : query.inputs().keySet()) {
            basis.append('\n').append(now.existing(Staging.tableOf(input)).map(Table::columns));
            now.batchesOf(input)
                    .forEach(batch ->
                            basis.append(List.of(batch.id(), batch.unit().content(), batch.reader(), batch.mapping())));
        }
        return Fingerprint.of(basis.toString());
    }

    private Work work(Staging staging, Surveyed source, Optional<QueryLoad> query) {
        // Columns come and go with a glob's files, which is no reason to read the others again. A new type is.
        Table wanted = staging.table();
        boolean recreate = state.existing(wanted.name())
                .filter(old -> old.columns().stream()
                        .allMatch(column -> wanted.columns().contains(column)
                                || !wanted.columnNames().contains(column.name())))
                .isEmpty();
        Map<String, StagedBatch> stale = new LinkedHashMap<>();
        state.batchesOf(staging.name()).forEach(batch -> stale.put(batch.unit().name(), batch));
        Map<Integer, StagedBatch> kept = new LinkedHashMap<>();
        List<Integer> pending = new ArrayList<>();
        for (int ordinal = 1; ordinal <= source.units().size(); ordinal++) {
            Unit unit = source.units().get(ordinal - 1);
            StagedBatch batch = recreate ? null : stale.get(unit.name());
            if (batch != null
                    && batch.unit().content().equals(unit.content())
                    && batch.reader().equals(source.reader())
                    && batch.mapping().equals(fingerprint(source.mappingOf(unit)))) {
                kept.put(ordinal, batch);
                stale.remove(unit.name());
            } else {
                pending.add(ordinal);
            }
        }
        return new Work(staging, source, query, recreate, kept, List.copyOf(stale.values()), pending);
    }

    private List<StagedBatch> replace(Work work) {
        try {
            return replace(work, Pace.FAST);
        } catch (RuntimeException e) {
            if (work.query().isPresent()
                    || (e instanceof LoadstarException failure && failure.fault() == Fault.ENVIRONMENT)) {
                throw e;
            }
            session.rollback();
            return replace(work, Pace.CAREFUL);
        }
    }

    private List<StagedBatch> replace(Work work, Pace pace) {
        Table table = work.staging().table();
        Sql name = Sql.table(table.name());
        if (work.recreate()) {
            if (state.existing(table.name()).isPresent()) {
                session.execute(Sql.of("drop table {}", name));
            }
            session.execute(TableDefinition.create(table, session.backend().dialect(), false));
        } else {
            alterations(table).forEach(session::execute);
            deleteStale(work);
        }
        store.save(table, state.publishedOf(table.name()));
        work.stale().forEach(batch -> store.forgetBatch(batch.id()));
        List<StagedBatch> added = new ArrayList<>();
        long done = 0;
        for (int ordinal : work.pending()) {
            StagedBatch batch = read(work, ordinal, pace, done);
            store.addBatch(work.staging().name(), batch);
            added.add(batch);
            done += batch.rows();
        }
        return added;
    }

    private List<Sql> alterations(Table table) {
        return TableDefinition.addAndDropColumns(
                state.existing(table.name()).orElseThrow(),
                table,
                session.backend().dialect());
    }

    private void deleteStale(Work work) {
        Sql name = Sql.table(work.staging().table().name());
        if (work.kept().isEmpty()) {
            session.execute(Sql.of("delete from {}", name));
        } else if (!work.stale().isEmpty()) {
            Sql ids = Sql.list(
                    work.stale().stream().map(batch -> Sql.number(batch.id())).toList());
            session.execute(Sql.of("delete from {} where {} in ({})", name, Sql.name(Table.BATCH.name()), ids));
        }
    }

    private StagedBatch read(Work work, int ordinal, Pace pace, long rowsBefore) {
        Table table = work.staging().table();
        Unit unit = work.source().units().get(ordinal - 1);
        List<Mapping> mapping = work.source().mappingOf(unit);
        List<Column> columns = Stream.concat(Staging.dataColumns(table).stream(), Stream.of(Table.ROW))
                .toList();
        long id = lastBatch + ordinal;
        if (work.query().isPresent()) {
            return batch(work, ordinal, id, work.query().get().into(id), 0);
        }
        Loader loader = session.backend().loader();
        try (Read read = work.source().source().orElseThrow().open(unit, mapping, pace)) {
            long rows = session.call(connection -> loader.load(
                    connection,
                    table.name(),
                    columns,
                    List.of(new Loader.Constant(Table.BATCH, id)),
                    read.rows(),
                    count -> journal.progress()
                            .advanced(rowsBefore + count, OptionalLong.empty(), Progress.Measure.ROWS)));
            long rejected = read.rejects().map(bad -> reject(table, unit, bad)).orElse(0L);
            read.verify();
            return batch(work, ordinal, id, rows, rejected);
        } catch (StatementFailure e) {
            throw new LoadstarException(
                    e.fault(),
                    "Source '" + work.staging().name() + "': " + unit.name() + " could not be staged. "
                            + e.getMessage(),
                    e);
        }
    }

    private static StagedBatch batch(Work work, int ordinal, long id, long rows, long rejected) {
        Unit unit = work.source().units().get(ordinal - 1);
        return new StagedBatch(
                id,
                unit,
                ordinal,
                work.source().reader(),
                fingerprint(work.source().mappingOf(unit)),
                Objects.requireNonNull(work.source().fields().get(unit.name())),
                rows,
                rejected,
                Optional.empty());
    }

    private long reject(Table table, Unit unit, Rows bad) {
        ControlTable rejects = ControlTable.REJECTS;
        List<Loader.Constant> constants = List.of(
                new Loader.Constant(rejects.column("run"), run),
                new Loader.Constant(rejects.column("table"), table.name()),
                new Loader.Constant(rejects.column("reason"), "bad_value"),
                new Loader.Constant(rejects.column("file"), unit.name()));
        return session.call(connection -> session.backend()
                .loader()
                .load(connection, rejects.name(), Read.REJECT_COLUMNS, constants, bad, count -> {}));
    }

    private void finish(Work work, List<StagedBatch> added) {
        work.kept().forEach((ordinal, batch) -> {
            Unit unit = work.source().units().get(ordinal - 1);
            if (batch.ordinal() != ordinal || !batch.unit().equals(unit)) {
                store.touchBatch(batch.id(), unit, ordinal);
            }
        });
        session.commit();
        lastBatch = added.stream().mapToLong(StagedBatch::id).max().orElse(lastBatch);
        staged.put(
                work.staging().name(),
                new Ledger.Staged(
                        work.staging().table().name(),
                        rows(work.kept().values()) + rows(added),
                        rows(added) + rejected(added),
                        rejected(added)));
    }

    private static String fingerprint(List<Mapping> mapping) {
        return Fingerprint.of(mapping.stream()
                .filter(column -> column.field().isPresent())
                .map(column -> column.column() + " " + column.field() + " " + column.format())
                .sorted()
                .toList()
                .toString());
    }

    private static long rows(Collection<StagedBatch> batches) {
        return batches.stream().mapToLong(StagedBatch::rows).sum();
    }

    private static long rejected(List<StagedBatch> batches) {
        return batches.stream().mapToLong(StagedBatch::rejected).sum();
    }
}
