package dev.loadstar.internal.stage;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.Journal;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.StatementFailure;
import dev.loadstar.internal.stage.relation.QueryLoad;
import dev.loadstar.internal.stage.relation.Relation;
import dev.loadstar.internal.stage.scan.ReadFingerprint;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.ledger.Progress;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Mapping;
import dev.loadstar.spi.source.Read;
import dev.loadstar.spi.source.ReadMode;
import dev.loadstar.spi.source.Source;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.spi.source.WatermarkBound;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.time.ZoneId;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads one source's units into tables of the warehouse. */
final class UnitLoad {
    /** The rows that a read loaded, and those that it set aside. */
    record Count(long rows, long rejected) {}

    private final Session session;
    private final Journal journal;
    private final BadRows badRows;
    private final Conventions conventions;
    private final ScannedSource source;
    private final Optional<Relation> relation;
    private final ZoneId timezone;

    /** A unit may be read at both paces. */
    private final Set<String> warned = new HashSet<>();

    private long done;

    /** With a relation, the warehouse reads the rows by itself. */
    UnitLoad(
            Session session,
            Journal journal,
            long run,
            ScannedSource source,
            Optional<Relation> relation,
            ZoneId timezone) {
        this.relation = relation;
        this.timezone = timezone;
        this.session = session;
        this.journal = journal;
        badRows = new BadRows(session, run, source);
        conventions = new Conventions(session, source);
        this.source = source;
    }

    Conventions conventions() {
        return conventions;
    }

    /** Does a transaction's work fast, and if that fails for a fault of the data, again with care. */
    <T> T paced(Function<ReadMode, T> work) {
        for (ReadMode pace = ReadMode.FAST; ; pace = ReadMode.CAREFUL) {
            try {
                return work.apply(pace);
            } catch (RuntimeException e) {
                Cancellation.checkAfter(e);
                boolean careMayHelp = pace == ReadMode.FAST
                        && source.source().isPresent()
                        && !(e instanceof LoadstarException failure && failure.fault() == Fault.ENVIRONMENT);
                if (!careMayHelp && !(e instanceof Conventions.Overturned)) {
                    throw e;
                }
                session.rollback();
                done = 0;
            }
        }
    }

    Count rows(String table, Unit unit, long batch, Optional<WatermarkBound> since, ReadMode pace) {
        List<Mapping> mappings = conventions.mappingOf(unit);
        if (relation.isPresent()) {
            QueryLoad load = inside(mappings, since);
            long rows = load.into(table, batch);
            load.warnings().forEach(journal::warn);
            load.doubts(table, batch).forEach(journal::warn);
            return new Count(rows, 0);
        }
        Function<Source, Read> opening = origin ->
                since.isPresent() ? origin.open(unit, mappings, since.get(), pace) : origin.open(unit, mappings, pace);
        return load(table, unit, mappings, batch, opening, true);
    }

    /** Names rows that an earlier release read in another way, and that are no longer there to be read. */
    void warnOfOutdated(String rows, Collection<String> columns) {
        journal.warn(
                "Source '" + source.spec().name() + "': " + rows + " cannot be read again, so "
                        + String.join(", ", columns)
                        + " keeps the values that an earlier release read: there yy was 2000 to 2099, 'Z' in a `format` was local time, and a clock change went unnoticed.");
    }

    /** A unit that is staged already, whose bad values were recorded then. */
    void copy(String table, Unit unit, long batch, ReadMode pace) {
        List<Mapping> mappings = conventions.stagedMappingOf(unit);
        if (relation.isPresent()) {
            inside(mappings, Optional.empty()).into(table, batch);
        } else {
            load(table, unit, mappings, batch, origin -> origin.open(unit, mappings, pace), false);
        }
    }

    /** Only the key's columns, of every row. Their bad values are recorded by the read of the whole rows. */
    void columns(String table, Unit unit, List<Column> columns, ReadMode pace) {
        List<Mapping> mappings = conventions.mappingOf(unit).stream()
                .filter(mapping -> columns.contains(mapping.column()))
                .toList();
        if (relation.isPresent()) {
            inside(mappings, Optional.empty()).into(table, 0);
        } else {
            load(table, unit, mappings, 0, origin -> origin.openKeys(unit, mappings, pace), false);
        }
    }

    /** Whether a table of the warehouse would give the rows of a staged batch, in the way that it gave them. */
    boolean wouldRepeat(String table, StagedBatch batch) {
        if (relation.isEmpty() || !batch.reader().equals(source.reader())) {
            return false;
        }
        List<Mapping> mappings = source.mappingOf(batch.unit().name());
        return batch.mapping().equals(ReadFingerprint.of(mappings).text())
                && inside(mappings, Optional.empty()).matches(table, batch);
    }

    private QueryLoad inside(List<Mapping> mappings, Optional<WatermarkBound> since) {
        return new QueryLoad(session, source.spec().name(), relation.orElseThrow(), timezone, mappings, since);
    }

    private Count load(
            String table,
            Unit unit,
            List<Mapping> mappings,
            long batch,
            Function<Source, Read> opening,
            boolean recordsRejects) {
        List<Column> columns = Stream.concat(mappings.stream().map(Mapping::column), Stream.of(Table.ROW))
                .toList();
        Source origin = source.source().orElseThrow();
        try (Read read = opening.apply(origin)) {
            long rows = session.call(connection -> session.warehouse()
                    .loader()
                    .load(
                            connection,
                            session.transaction().addTo(table),
                            columns,
                            List.of(new Loader.Constant(Table.BATCH, batch)),
                            read.rows(),
                            count -> {
                                journal.progress().advanced(done + count, OptionalLong.empty(), Progress.Measure.ROWS);
                                Cancellation.check();
                            }));
            long rejected = read.rejects()
                    .filter(bad -> recordsRejects)
                    .map(bad -> badRows.list(unit, bad))
                    .orElse(0L);
            read.verify();
            if (recordsRejects) {
                conventions.read(unit, read.conventions());
            }
            read.warnings().stream().filter(warned::add).forEach(journal::warn);
            done += rows;
            return new Count(rows, rejected);
        } catch (StatementFailure | Loader.Refusal e) {
            throw new LoadstarException(
                    e.fault(),
                    "Source '" + source.spec().name() + "': " + unit.name() + " could not be staged. " + e.getMessage(),
                    e);
        }
    }
}
