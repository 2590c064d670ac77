package dev.loadstar.internal.engine.store;

import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.ParkedEntry;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.State;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Upgrades the rejects of earlier releases, which kept the waiting keys there as JSON and listed a row again in each build.
 */
record RejectUpgrade(Session session) {
    /** The first format of the control tables that needs none of this. */
    static final int FORMAT = 3;

    private static final String KEPT = Transaction.WORK + "kept_rejects";
    private static final ControlTable LOG = ControlTable.REJECTS;

    void run() {
        if (session.number(Sql.of("select count(*) from {}", LOG.table())) > 0) {
            carryWaitingKeys();
            dropRepeats();
        }
    }

    private void carryWaitingKeys() {
        Dialect dialect = session.backend().dialect();
        State state = new StateStore(session).read();
        state.published().forEach((table, published) -> {
            if (published.orphans() == 0
                    || Objects.requireNonNull(state.shapes().get(table)).kind() != Table.Kind.DIMENSION) {
                return;
            }
            Sql name = session.literal(table, Type.TEXT);
            Sql entries = Sql.of("from {log} r where r.\"table\" = {name} and r.reason = {parked}")
                    .with("log", LOG.table())
                    .with("name", name)
                    .with("parked", session.literal(ParkedEntry.REASON, Type.TEXT));
            // Each load of a whole source listed all of its orphans, so only the last one counts.
            Sql lastRun = Sql.of(" and r.run = (select max(r.run) {})", entries);
            Sql key = dialect.render(ParkedEntry.key("r"));
            Sql insert = Sql.of("""
                    insert into {waiting} ({columns})
                    select {name}, min({key}), coalesce(max({rows}), 0)
                    {entries}{lastRun} group by {group}""")
                    .with("waiting", ControlTable.WAITING.table())
                    .with("columns", ControlTable.WAITING.columnNames())
                    .with("name", name)
                    .with("key", key)
                    .with("rows", dialect.render(ParkedEntry.rows("r")))
                    .with("entries", entries)
                    .with("lastRun", accumulates(state, published.basis()) ? Sql.EMPTY : lastRun)
                    .with("group", dialect.inListOperand(key, Type.TEXT));
            session.execute(SqlStatement.insert(insert));
        });
    }

    private static boolean accumulates(State state, Published.Basis basis) {
        return state.sources().entrySet().stream()
                .filter(source -> source.getValue().mode() != IncrementalMode.WHOLE)
                .flatMap(source -> state.publishedOf(TableNames.staging(source.getKey())).stream())
                .flatMap(staged -> staged.basis().batches().stream())
                .anyMatch(batch ->
                        basis.batches().contains(batch) && !basis.joined().contains(batch));
    }

    /** Keeps only the last run's entries for each row. Equal entries within one run stand for separate rows, and all stay. */
    private void dropRepeats() {
        Dialect dialect = session.backend().dialect();
        Sql identity = Sql.of(
                "case when r.reason = {} then {} else r.\"values\" end",
                session.literal(ParkedEntry.REASON, Type.TEXT),
                dialect.render(ParkedEntry.key("r")));
        Sql newest = Sql.of("""
                select {columns}
                from (select r.*, max(r.run) over (partition by r."table", r.reason, {file}, {identity}) as _last from {log} r) t
                where t.run = t._last""")
                .with("columns", LOG.columnNames())
                .with("file", dialect.inListOperand(Sql.column("r", "file"), Type.TEXT))
                .with("identity", dialect.inListOperand(identity, Type.TEXT))
                .with("log", LOG.table());
        session.execute(dialect.createWorkTable(KEPT, newest, List.of()));
        session.run(open -> session.transaction().delete(LOG.name(), Optional.empty()));
        session.execute(LOG.insertFrom(KEPT));
        session.execute(SqlStatement.dropTable(KEPT));
    }
}
