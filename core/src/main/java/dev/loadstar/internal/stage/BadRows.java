package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.TableNames;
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
    private @Nullable List<String> listed;

    BadRows(Session session, long run, ScannedSource source) {
        this.session = session;
        this.run = run;
        this.source = source;
        table = TableNames.staging(source.name());
    }

    /** Adds a unit's bad rows to the rejects, and returns their number. */
    long list(Unit unit, Rows bad) {
        List<String> files = earlierNames(unit);
        if (files.isEmpty() || isFurtherDelivery(unit)) {
            return load(LOG.name(), unit, bad);
        }
        Dialect dialect = session.backend().dialect();
        StagedTable.createTransient(session, FOUND, LOG.columns(), List.of());
        long rows = load(FOUND, unit, bad);
        Stream.of(FOUND, LOG.name())
                .flatMap(name -> dialect.analyze(name).stream())
                .forEach(session::execute);
        Sql earlier = isEarlier();
        if (kept().contains(unit.name())) {
            // Of the deliveries that share a name, only the last one is ever replaced.
            long last = session.number(Sql.of("select max(run) from {} where {}", LOG.table(), isEarlier(unit.name())));
            earlier = Sql.of("{} and run = {}", earlier, Sql.number(last));
        }
        Sql replaced = Sql.of("{earlier} and \"file\" in ({files}) and ({values}) in (select {values} from {found})")
                .with("earlier", earlier)
                .with("files", Lists.map(files, this::text))
                .with("values", dialect.inListOperand(Sql.name("values"), Type.TEXT))
                .with("found", Sql.table(FOUND));
        session.execute(dialect.delete(LOG.name(), replaced));
        session.execute(LOG.insertFrom(FOUND));
        session.execute(SqlStatement.dropTable(FOUND));
        return rows;
    }

    /** A file that is only renamed is not read again, so its entries are given the new name. */
    void followRenames(List<StagedBatch> before, List<StagedBatch> after) {
        Set<String> names = after.stream().map(StagedBatch::name).collect(Collectors.toSet());
        Set<Unit> old = before.stream().map(StagedBatch::unit).collect(Collectors.toSet());
        for (StagedBatch gone : before) {
            if (gone.rejected() > 0 && !names.contains(gone.name())) {
                after.stream()
                        .map(StagedBatch::unit)
                        .filter(unit -> unit.content().equals(gone.content()) && !old.contains(unit))
                        .findFirst()
                        .ifPresent(unit -> rename(gone.name(), unit.name()));
            }
        }
    }

    private void rename(String from, String to) {
        Sql update = Sql.of("update {log} set \"file\" = {to} where {earlier}")
                .with("log", LOG.table())
                .with("to", text(to))
                .with("earlier", isEarlier(from));
        session.execute(SqlStatement.update(update));
    }

    /** Whether the unit is added to the earlier deliveries of its name and replaces none, so that all of its rows are new. */
    private boolean isFurtherDelivery(Unit unit) {
        List<StagedBatch> namesakes = Lists.filter(
                source.retained(),
                batch -> batch.asOf().isEmpty() && batch.name().equals(unit.name()));
        Sql staged = Sql.of("select count(*) from {batches} b where b.source = {source} and b.unit = {unit}")
                .with("batches", ControlTable.BATCHES.table())
                .with("source", text(source.name()))
                .with("unit", text(unit.name()));
        return !namesakes.isEmpty()
                && namesakes.stream().noneMatch(batch -> batch.content().equals(unit.content()))
                && namesakes.size() == session.number(staged);
    }

    /** The names under which its rows may be listed: its own, and those that the source no longer has. */
    private List<String> earlierNames(Unit unit) {
        if (listed == null) {
            Sql files = Sql.of(
                    "select distinct \"file\" from {} where {} and \"file\" is not null", LOG.table(), isEarlier());
            listed = Lists.map(session.query(files, List.of(Type.TEXT)), row -> row.text(0));
        }
        Set<String> others = kept();
        others.addAll(source.unitNames());
        others.remove(unit.name());
        return listed.stream().filter(file -> !others.contains(file)).sorted().toList();
    }

    /** The archived files. Snapshots of other days are left out, since they are copies of the same rows. */
    private Set<String> kept() {
        return source.retained().stream()
                .filter(batch -> batch.asOf().isEmpty())
                .map(StagedBatch::name)
                .collect(Collectors.toCollection(HashSet::new));
    }

    private Sql isEarlier() {
        return Sql.of("\"table\" = {} and run < {}", text(table), Sql.number(run));
    }

    private Sql isEarlier(String file) {
        return Sql.of("{} and \"file\" = {}", isEarlier(), text(file));
    }

    private Sql text(String value) {
        return session.literal(value, Type.TEXT);
    }

    private long load(String into, Unit unit, Rows bad) {
        List<Loader.Constant> constants = List.of(
                new Loader.Constant(LOG.column("run"), run),
                new Loader.Constant(LOG.column("table"), table),
                new Loader.Constant(LOG.column("reason"), "bad_value"),
                new Loader.Constant(LOG.column("file"), unit.name()));
        return session.load(into, Read.REJECT_COLUMNS, constants, bad, count -> {});
    }
}
