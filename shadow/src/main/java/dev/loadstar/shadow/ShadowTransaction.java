package dev.loadstar.shadow;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.spi.backend.PublishedTables;
import dev.loadstar.spi.backend.Records;
import dev.loadstar.spi.backend.ShadowedChanges;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.sql.Table;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A transaction for an engine whose DDL cannot be rolled back. Every statement is sent to shadow tables, on a connection
 * in auto-commit mode, and the commit is a switch to them. Only the holder of the build lock may have one.
 */
public final class ShadowTransaction implements Transaction {
    private final Connection connection;
    private final ShadowEngine engine;
    private final Shadows shadows;
    private final QueryRedirector redirector;
    private final ShadowedObjects objects;
    private final DeferredRecords records;
    private final Switchover switchover;

    /** First finishes the switch that a build was interrupted in, and removes what any left. */
    public ShadowTransaction(Warehouse warehouse, Connection connection, ShadowEngine engine) throws SQLException {

        this.connection = connection;
        this.engine = engine;
        ShadowStore store = new ShadowStore(warehouse, connection, engine);
        switchover = new Switchover(connection, engine, new SwitchJournal(connection, engine, store));
        Set<String> live = warehouse.relations(connection);
        if (live.contains(ShadowEngine.JOURNAL)) {
            switchover.finish(live);
        }
        boolean littered = live.contains(ShadowEngine.JOURNAL)
                || live.stream().anyMatch(name -> name.startsWith(ShadowEngine.PREFIX));
        shadows = new Shadows(store, littered ? store.sweep(Set.of()) : live);
        redirector = new QueryRedirector(warehouse, connection, engine, shadows, store);
        objects = new ShadowedObjects(new UsersViews(connection, engine, shadows, redirector, store));
        records = new DeferredRecords(engine.dialect());
    }

    /** Whether a warehouse with these tables and views is in the middle of switching its star. */
    public static boolean isSwitchingStar(Set<String> relations) {
        return relations.contains(ShadowEngine.JOURNAL)
                && relations.stream()
                        .anyMatch(name -> name.startsWith(ShadowEngine.TABLE_PREFIX + ShadowEngine.STAR_MARKER));
    }

    @Override
    public Optional<ShadowedChanges> shadowed() {
        return Optional.of(objects);
    }

    @Override
    public String render(Sql query) throws SQLException {
        return shadows.render(query, Map.of());
    }

    @Override
    public String redirect(String query) throws SQLException {
        return redirector.redirect(query);
    }

    @Override
    public long execute(SqlStatement statement) throws SQLException {
        String table = statement.target();
        switch (statement.verb()) {
            case INSERT -> {
                String shadow = shadows.added(table);
                // The table as it is written to comes first. Anywhere else it is read, with all of its rows.
                return write(statement, shadows.render(statement.sql().withTarget(shadow), Map.of()));
            }
            case UPDATE, DELETE -> {
                return shadows.isKnownEmpty(table) ? 0 : write(statement, onShadow(statement, shadows.whole(table)));
            }
            case CREATE_TABLE, CREATE_WORK_TABLE -> {
                String shadow = shadows.reserve(table);
                run(engine.withRequiredKey(onShadow(statement, shadow)));
                shadows.made(table, shadow, statement.query().isEmpty());
            }
            case CREATE_VIEW -> shadows.makeView(table, statement.query().orElseThrow());
            case DROP_TABLE -> shadows.drop(new Change.Dropped(table));
            case DROP_VIEW -> shadows.drop(new Change.ViewDropped(table));
            case INDEX -> run(statement, shadows.altered(table));
            case ALTER_TABLE -> {
                run(statement, shadows.altered(table));
                objects.altered(table);
            }
            case ANALYZE -> {
                if (shadows.isWhole(table)) {
                    run(statement, shadows.whole(table));
                }
            }
        }
        return 0;
    }

    private long write(SqlStatement statement, String text) throws SQLException {
        long rows = run(text);
        if (rows > 0) {
            shadows.wrote(statement.target(), statement.verb() == Verb.DELETE);
        }
        return rows;
    }

    private String onShadow(SqlStatement statement, String shadow) throws SQLException {
        return shadows.render(statement.sql(), Map.of(statement.target(), shadow));
    }

    private long run(SqlStatement statement, String shadow) throws SQLException {
        return run(onShadow(statement, shadow));
    }

    private long run(String statement) throws SQLException {
        try (Statement running = Cancellation.statement(connection)) {
            // An engine may answer with rows where others give a count.
            running.execute(statement);
            return Math.max(0, running.getLargeUpdateCount());
        }
    }

    @Override
    public void delete(String table, Optional<Sql> condition) throws SQLException {
        if (condition.isEmpty()) {
            if (!shadows.empty(table)) {
                execute(SqlStatement.delete(table, condition));
            }
            return;
        }
        SqlStatement delete = engine.dialect().delete(table, condition.get());
        if (!shadows.setAside(table, condition.get(), false)) {
            execute(delete);
        } else if (shadows.addedSoFar(table).isPresent()) {
            run(delete, shadows.added(table));
        }
    }

    /** The rows move to the shadow that has the added ones, and are changed there. */
    @Override
    public long update(SqlStatement update, Sql condition) throws SQLException {
        return shadows.setAside(update.target(), condition, true)
                ? run(update, shadows.added(update.target()))
                : execute(update);
    }

    @Override
    public void index(SqlStatement create) throws SQLException {
        String table = create.target();
        run(create, shadows.isWhole(table) ? shadows.whole(table) : table);
    }

    @Override
    public List<Sql> pieces(String table) throws SQLException {
        return Lists.map(shadows.pieces(table), Sql::name);
    }

    @Override
    public String addTo(String table) throws SQLException {
        String shadow = shadows.added(table);
        shadows.wrote(table, false);
        return shadow;
    }

    @Override
    public String handOver(String table) throws SQLException {
        if (!shadows.exists(table)) {
            shadows.made(table, shadows.reserve(table), false);
        }
        shadows.wrote(table, false);
        return shadows.whole(table);
    }

    @Override
    public Set<String> relations() {
        return shadows.relations();
    }

    @Override
    public Records records() {
        return records;
    }

    @Override
    public Publication publish(long run, PublishedTables star) {
        return new Publication() {
            @Override
            public void delete(Table table, Optional<Sql> condition) throws SQLException {
                ShadowTransaction.this.delete(table.name(), condition);
            }

            @Override
            public long append(Table table, Sql select) throws SQLException {
                return execute(SqlStatement.insert(table, select));
            }

            @Override
            public void commit() throws SQLException {
                switchTo(star);
            }

            @Override
            public void close() throws SQLException {
                rollback();
            }
        };
    }

    /** The star changes only through a publication, so all else but the control tables is staging. */
    @Override
    public void commit() throws SQLException {
        Map<String, Table.Kind> staging = shadows.known().stream()
                .filter(name -> !TableNames.isControl(name))
                .collect(Collectors.toMap(name -> name, name -> Table.Kind.STAGING));
        switchTo(new PublishedTables(List.of(), Set.of(), staging));
    }

    private void switchTo(PublishedTables star) throws SQLException {
        if (switchover.isUnfinished()) {
            throw new SQLException("The switch to the new tables is not finished. The next build finishes it.");
        }
        objects.beforeSwitch();
        Changes first = changes(star);
        for (Change.Amended amendment : first.of(Change.Amended.class)) {
            if (!engine.canAmend(amendment, first)) {
                shadows.whole(amendment.name());
            }
        }
        Changes changes = changes(star);
        if (!changes.all().isEmpty()) {
            List<Move> moves = engine.moves(changes);
            Cancellation.check();
            Cancellation.regardless(
                    () -> switchover.run(moves, changes.all().stream().anyMatch(changes::isOfStar)));
            shadows.published();
        }
        try {
            rollback();
        } catch (SQLException ignored) {
            // The work is committed, and the next build sweeps up.
        }
    }

    private Changes changes(PublishedTables star) {
        return new Changes(
                Stream.concat(shadows.changes(engine.dialect().lexer()).stream(), records.changes().stream())
                        .toList(),
                shadows.shrunk(),
                star,
                objects.renames());
    }

    @Override
    public void rollback() throws SQLException {
        forget(true);
    }

    @Override
    public void close() throws SQLException {
        forget(false);
    }

    private void forget(boolean keepsWork) throws SQLException {
        records.clear();
        objects.clear();
        if (!switchover.isUnfinished()) {
            Cancellation.regardless(() -> shadows.forget(keepsWork));
        }
    }
}
