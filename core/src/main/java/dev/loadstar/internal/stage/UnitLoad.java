package dev.loadstar.internal.stage;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.stage.relation.QueryLoad;
import dev.loadstar.internal.stage.relation.Relation;
import dev.loadstar.internal.stage.relation.TransformLoad;
import dev.loadstar.internal.stage.scan.ReadFingerprint;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.ledger.Progress;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Read;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.spi.source.WatermarkBound;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads one source's units into tables of the warehouse. */
final class UnitLoad {
    /** The rows that a read loaded, and those that it set aside. */
    record Count(long rows, long rejected) {}

    private final Session session;
    private final Journal journal;
    private final BadRows badRows;
    private final Conventions conventions;
    private final ScannedSource source;
    private final Staging staging;
    private final Optional<Relation> relation;

    /** A unit that is read twice must not warn twice. */
    private final Set<String> warned = new HashSet<>();

    private long loaded;

    /** Present within {@link #gathering}. */
    private @Nullable GatheredRows gathered;

    /** Set once the engine has refused gathered rows, since only a load of each unit shows whose they were. */
    private boolean loadsSingly;

    /** With a relation, the warehouse reads the rows by itself. */
    UnitLoad(
            Session session,
            Journal journal,
            long run,
            Staging staging,
            ScannedSource source,
            Optional<Relation> relation) {
        this.staging = staging;
        this.relation = relation;

        this.session = session;
        this.journal = journal;
        badRows = new BadRows(session, run, source);
        conventions = new Conventions(session, source);
        this.source = source;
    }

    Conventions conventions() {
        return conventions;
    }

    /** Does a transaction's work on the assumption that the data is clean. If that fails, rolls back and does it carefully. */
    <T> T withRetry(Function<ReadMode, T> work) {
        for (ReadMode mode = ReadMode.FAST; ; mode = ReadMode.CAREFUL) {
            try {
                return work.apply(mode);
            } catch (RuntimeException e) {
                Cancellation.checkAfter(e);
                boolean careMayHelp = mode == ReadMode.FAST
                        && source.source().isPresent()
                        && !(e instanceof LoadstarException failure && failure.fault() == Fault.ENVIRONMENT);
                if (!careMayHelp
                        && !(e instanceof Conventions.Misread
                                || e instanceof TransformLoad.NeedsCare
                                || e instanceof GatheredRows.Refused)) {
                    throw e;
                }
                session.rollback();
                loaded = 0;
            }
        }
    }

    /**
     * Does work that reads units into one table, and lets the small ones share a load. Their rows may be missing from the
     * table until the work is done. It belongs within {@link #withRetry}.
     */
    <T> T gathering(String table, Supplier<T> work) {
        if (loadsSingly || source.units().size() < 2) {
            return work.get();
        }
        GatheredRows rows = new GatheredRows(session, table);
        gathered = rows;
        try {
            return rows.flushedAfter(work);
        } catch (GatheredRows.Refused e) {
            if (e.failure.fault() == Fault.ENVIRONMENT) {
                throw notStaged(e.unit, e.failure);
            }
            loadsSingly = true;
            throw e;
        } finally {
            gathered = null;
        }
    }

    /** Reads a unit into a table as one batch, and lists its bad rows in the rejects. */
    Count rows(String table, Unit unit, long batch, Optional<WatermarkBound> since, ReadMode mode) {
        if (staging.transform().isPresent()) {
            return new Count(new TransformLoad(session, staging).into(table, batch, mode), 0);
        }
        List<Mapping> mappings = conventions.mappingOf(unit);
        if (relation.isPresent()) {
            QueryLoad load = queryLoad(mappings, since);
            long rows = load.into(table, batch);
            load.warnings().forEach(journal::warn);
            load.ambiguousTimes(table, batch).forEach(journal::warn);
            return new Count(rows, 0);
        }
        Function<Source, Read> opening = origin ->
                since.isPresent() ? origin.open(unit, mappings, since.get(), mode) : origin.open(unit, mappings, mode);
        return load(table, unit, mappings, batch, opening, true);
    }

    /** Names rows that an earlier release read in another way, and that are no longer there to be read. */
    void warnOfOutdated(String rows, Collection<String> columns) {
        journal.warn(
                "Source '" + source.name() + "': " + rows + " cannot be read again, so "
                        + String.join(", ", columns)
                        + " keeps the values that an earlier release read: there yy was 2000 to 2099, 'Z' in a `format` was local time, and a clock change went unnoticed.");
    }

    /** Reads a unit again as it was read when it was staged. */
    void copy(String table, Unit unit, long batch, ReadMode mode) {
        List<Mapping> mappings = conventions.stagedMappingOf(unit);
        loadQuietly(table, unit, mappings, batch, origin -> origin.open(unit, mappings, mode));
    }

    /** Reads only some columns, of every row. */
    void columns(String table, Unit unit, List<Column> columns, ReadMode mode) {
        List<Mapping> mappings =
                Lists.filter(conventions.mappingOf(unit), mapping -> columns.contains(mapping.column()));
        loadQuietly(table, unit, mappings, 0, origin -> origin.openKeys(unit, mappings, mode));
    }

    /** Lists no bad rows, since another read of the unit does. */
    private void loadQuietly(
            String table, Unit unit, List<Mapping> mappings, long batch, Function<Source, Read> opening) {
        if (staging.transform().isPresent()) {
            new TransformLoad(session, staging).into(table, batch, ReadMode.CAREFUL);
        } else if (relation.isPresent()) {
            queryLoad(mappings, Optional.empty()).into(table, batch);
        } else {
            load(table, unit, mappings, batch, opening, false);
        }
    }

    /** Whether a table of the warehouse would give the rows of a staged batch, in the way that it gave them. */
    boolean wouldRepeat(String table, StagedBatch batch) {
        if (relation.isEmpty() || !batch.reader().equals(source.reader())) {
            return false;
        }
        List<Mapping> mappings = source.mappingOf(batch.name());
        return batch.mapping().equals(ReadFingerprint.of(mappings).text())
                && queryLoad(mappings, Optional.empty()).matches(table, batch);
    }

    private QueryLoad queryLoad(List<Mapping> mappings, Optional<WatermarkBound> since) {
        return new QueryLoad(
                session, source.name(), relation.orElseThrow(), source.reading().timezone(), mappings, since);
    }

    private Count load(
            String table,
            Unit unit,
            List<Mapping> mappings,
            long batch,
            Function<Source, Read> opening,
            boolean recordsRejects) {
        List<Column> columns = Lists.concat(Lists.map(mappings, Mapping::column), List.of(Table.ROW));
        try (Read read = opening.apply(source.source().orElseThrow())) {
            long rows = take(table, unit, batch, columns, read.rows());
            long rejected = read.rejects()
                    .filter(bad -> recordsRejects)
                    .map(bad -> badRows.list(unit, bad))
                    .orElse(0L);
            read.verify();
            if (recordsRejects) {
                conventions.read(unit, read.conventions());
            }
            read.warnings().stream().filter(warned::add).forEach(journal::warn);
            loaded += rows;
            return new Count(rows, rejected);
        } catch (StatementFailure | Loader.Refusal e) {
            throw notStaged(unit, e);
        }
    }

    private long take(String table, Unit unit, long batch, List<Column> columns, Rows rows) {
        if (gathered != null && source.source().orElseThrow().isSmall(unit)) {
            long count = gathered.add(unit, batch, columns, rows);
            advance(count);
            return count;
        }
        if (gathered != null) {
            // An engine that keeps rows as they come then has them in the order of the units.
            gathered.flush();
        }
        return session.load(table, columns, List.of(new Loader.Constant(Table.BATCH, batch)), rows, this::advance);
    }

    private void advance(long count) {
        journal.progress().advanced(loaded + count, OptionalLong.empty(), Progress.Measure.ROWS);
        Cancellation.check();
    }

    private LoadstarException notStaged(Unit unit, LoadstarException cause) {
        return cause.fault()
                .failure(
                        "Source '" + source.name() + "': " + unit.name() + " could not be staged. "
                                + cause.getMessage(),
                        cause);
    }
}
