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
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;

/** Brings along the rejects of releases that kept the waiting keys there, and listed a row again in each build. */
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
            if (published.orphans() == 0 || !table.startsWith("dim_")) {
                return;
            }
            Sql name = session.literal(table, Type.TEXT);
            Sql entries = Sql.of(
                    "from {} r where r.\"table\" = {} and r.reason = {}",
                    LOG.table(),
                    name,
                    session.literal(ParkedEntry.REASON, Type.TEXT));
            Sql key = dialect.render(ParkedEntry.key("r"));
            // Each load of a whole source listed all of its orphans, so only the last one counts.
            session.execute(SqlStatement.insert(Sql.of(
                    "insert into {} ({})\nselect {}, min({}), coalesce(max({}), 0)\n{}{} group by {}",
                    ControlTable.WAITING.table(),
                    ControlTable.WAITING.columnNames(),
                    name,
                    key,
                    dialect.render(ParkedEntry.rows("r")),
                    entries,
                    accumulates(state, published.basis())
                            ? Sql.EMPTY
                            : Sql.of(" and r.run = (select max(r.run) {})", entries),
                    dialect.inListOperand(key, Type.TEXT))));
        });
    }

    private static boolean accumulates(State state, Published.Basis basis) {
        return state.sources().entrySet().stream()
                .filter(source -> source.getValue().growth() != IncrementalMode.WHOLE)
                .flatMap(source -> state.publishedOf(TableNames.staging(source.getKey())).stream())
                .flatMap(staged -> staged.basis().batches().stream())
                .anyMatch(batch ->
                        basis.batches().contains(batch) && !basis.joined().contains(batch));
    }

    /** Equal entries of one run are as many rows, so the last run that listed a row of a file keeps all of its own. */
    private void dropRepeats() {
        Dialect dialect = session.backend().dialect();
        Sql identity = Sql.of(
                "case when r.reason = {} then {} else r.\"values\" end",
                session.literal(ParkedEntry.REASON, Type.TEXT),
                dialect.render(ParkedEntry.key("r")));
        Sql newest = Sql.of(
                """
                select {} from (select r.*, max(r.run) over (partition by r."table", r.reason, {}, {}) as _last from {} r) t
                where t.run = t._last""",
                LOG.columnNames(),
                dialect.inListOperand(Sql.column("r", "file"), Type.TEXT),
                dialect.inListOperand(identity, Type.TEXT),
                LOG.table());
        session.execute(dialect.createWorkTable(KEPT, newest, List.of()));
        session.run(open -> session.transaction().delete(LOG.name(), Optional.empty()));
        session.execute(SqlStatement.insert(Sql.of(
                "insert into {} ({}) select {} from {}",
                LOG.table(),
                LOG.columnNames(),
                LOG.columnNames(),
                Sql.table(KEPT))));
        session.execute(SqlStatement.dropTable(KEPT));
    }
}
