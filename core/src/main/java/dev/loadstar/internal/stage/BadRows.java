package dev.loadstar.internal.stage;

import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.plan.schema.TableDefinition;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.stage.scan.ScannedSource;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Read;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.spi.source.Unit;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes the rows that one source's reads set aside to the rejects, in place of their entries of earlier builds. */
final class BadRows {
    private static final String FOUND = "loadstar_read_rejects";
    private static final ControlTable LOG = ControlTable.REJECTS;

    private final Session session;
    private final long run;
    private final ScannedSource source;
    private final String table;

    /** The files that have entries from earlier builds. */
    private @Nullable Set<String> listed;

    BadRows(Session session, long run, ScannedSource source) {
        this.session = session;
        this.run = run;
        this.source = source;
        table = TableNames.staging(source.spec().name());
    }

    /** Returns their number. */
    long list(Unit unit, Rows bad) {
        List<String> files = earlierNames(unit);
        if (files.isEmpty() || isFurtherDelivery(unit)) {
            return load(LOG.name(), unit, bad);
        }
        Dialect dialect = session.backend().dialect();
        session.execute(TableDefinition.createTransient(
                new Table(FOUND, Table.Kind.STAGING, LOG.columns(), List.of(), List.of(), List.of()), dialect));
        long rows = load(FOUND, unit, bad);
        Stream.of(FOUND, LOG.name())
                .flatMap(name -> dialect.analyze(name).stream())
                .forEach(session::execute);
        Sql values = dialect.inListOperand(Sql.name("values"), Type.TEXT);
        // Of the deliveries that share a name, only the last one is ever replaced.
        Sql age = kept().contains(unit.name())
                ? Sql.of(
                        "{} and run = {}",
                        isEarlier(),
                        Sql.number(session.number(Sql.of(
                                "select max(run) from {} where {} and \"file\" = {}",
                                LOG.table(),
                                isEarlier(),
                                session.literal(unit.name(), Type.TEXT)))))
                : isEarlier();
        session.execute(dialect.delete(
                LOG.name(),
                Sql.of(
                        "{} and \"file\" in ({}) and ({}) in (select {} from {})",
                        age,
                        Sql.list(files.stream()
                                .map(file -> session.literal(file, Type.TEXT))
                                .toList()),
                        values,
                        values,
                        Sql.table(FOUND))));
        session.execute(SqlStatement.insert(Sql.of(
                "insert into {} ({}) select {} from {}",
                LOG.table(),
                LOG.columnNames(),
                LOG.columnNames(),
                Sql.table(FOUND))));
        session.execute(SqlStatement.dropTable(FOUND));
        return rows;
    }

    /** A file that is only renamed is not read again, so its entries are told of its new name. */
    void followRenames(List<StagedBatch> before, List<StagedBatch> after) {
        Set<String> names = after.stream().map(batch -> batch.unit().name()).collect(Collectors.toSet());
        Set<Unit> old = before.stream().map(StagedBatch::unit).collect(Collectors.toSet());
        for (StagedBatch gone : before) {
            if (gone.rejected() > 0 && !names.contains(gone.unit().name())) {
                after.stream()
                        .map(StagedBatch::unit)
                        .filter(unit -> unit.content().equals(gone.unit().content()) && !old.contains(unit))
                        .findFirst()
                        .ifPresent(unit -> session.execute(SqlStatement.update(Sql.of(
                                "update {} set \"file\" = {} where {} and \"file\" = {}",
                                LOG.table(),
                                session.literal(unit.name(), Type.TEXT),
                                isEarlier(),
                                session.literal(gone.unit().name(), Type.TEXT)))));
            }
        }
    }

    /** Whether all that was staged under its name stays beside it, so that none of its rows has been met. */
    private boolean isFurtherDelivery(Unit unit) {
        List<StagedBatch> namesakes = source.retained().stream()
                .filter(batch -> batch.asOf().isEmpty() && batch.unit().name().equals(unit.name()))
                .toList();
        return !namesakes.isEmpty()
                && namesakes.stream().noneMatch(batch -> batch.unit().content().equals(unit.content()))
                && namesakes.size()
                        == session.number(Sql.of(
                                "select count(*) from {} b where b.source = {} and b.unit = {}",
                                ControlTable.BATCHES.table(),
                                session.literal(source.spec().name(), Type.TEXT),
                                session.literal(unit.name(), Type.TEXT)));
    }

    /** The unit's own name, and those that the source no longer has. An equal row of another of its files is another row. */
    private List<String> earlierNames(Unit unit) {
        if (listed == null) {
            listed = session
                    .query(
                            Sql.of(
                                    "select distinct \"file\" from {} where {} and \"file\" is not null",
                                    LOG.table(),
                                    isEarlier()),
                            List.of(Type.TEXT))
                    .stream()
                    .map(row -> row.text(0))
                    .collect(Collectors.toSet());
        }
        Set<String> others = kept();
        source.units().forEach(other -> others.add(other.name()));
        others.remove(unit.name());
        return listed.stream().filter(file -> !others.contains(file)).sorted().toList();
    }

    /** The archived files. Another day's snapshot is none, but a copy of the same rows. */
    private Set<String> kept() {
        return source.retained().stream()
                .filter(batch -> batch.asOf().isEmpty())
                .map(batch -> batch.unit().name())
                .collect(Collectors.toCollection(HashSet::new));
    }

    private Sql isEarlier() {
        return Sql.of("\"table\" = {} and run < {}", session.literal(table, Type.TEXT), Sql.number(run));
    }

    private long load(String into, Unit unit, Rows bad) {
        List<Loader.Constant> constants = List.of(
                new Loader.Constant(LOG.column("run"), run),
                new Loader.Constant(LOG.column("table"), table),
                new Loader.Constant(LOG.column("reason"), "bad_value"),
                new Loader.Constant(LOG.column("file"), unit.name()));
        return session.call(connection -> session.warehouse()
                .loader()
                .load(connection, session.transaction().addTo(into), Read.REJECT_COLUMNS, constants, bad, count -> {}));
    }
}
