package dev.loadstar.internal.engine.store;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.internal.state.Replacement;
import dev.loadstar.internal.state.StateJson;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.Reshaping;
import dev.loadstar.spi.migration.Migrator;
import dev.loadstar.type.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;

/** Brings a warehouse's schemas up to date through the migrator, in the session's open transaction. */
public record Schemas(Session session) {
    /** Whether loadstar has never built here. */
    public boolean isBlank() {
        return !session.relations().contains(Migrator.CONTROL_HISTORY);
    }

    public void requireBuilt() {
        if (isBlank()) {
            throw Refusals.notBuilt(session.warehouse().description());
        }
    }

    /** Refuses a star that is part old and part new, as it can be in an engine that switches in several moves. */
    public void requireWhole(Set<String> relations) {
        if (session.warehouse().isHalfPublished(relations)) {
            throw new Refusals.Busy(
                    "A build is switching " + session.warehouse().description()
                            + " to its new tables, or was interrupted doing so. Try again when it has finished; if none is running, `loadstar build` finishes the switch.",
                    null);
        }
    }

    /** The version of the control tables; 0 if there are none. */
    public long format() {
        Sql versions =
                Sql.of("select h.version from {} h where h.version is not null", Sql.table(Migrator.CONTROL_HISTORY));
        return isBlank()
                ? 0
                : session.query(versions, List.of(Type.TEXT)).stream()
                        .mapToLong(row -> Long.parseLong(row.text(0)))
                        .max()
                        .orElse(0);
    }

    /** Creates or upgrades the control tables from a format. The migrator is slow to start, so it runs only if they are behind. */
    public void migrateControl(long version) {
        Migrator migrator = migrator();
        if (version > migrator.controlVersion()) {
            throw Fault.MODEL.failure(
                    session.warehouse().description() + " was built by a later release of loadstar (format " + version
                            + "; this one knows " + migrator.controlVersion() + "). Upgrade loadstar.");
        }
        if (version < migrator.controlVersion()) {
            session.run(connection -> migrator.migrateControl(
                    history(connection, Migrator.CONTROL_HISTORY),
                    script -> script.statements().forEach(this::runControl)));
            // The migrator may have made them on the connection itself.
            for (String name : Lists.filter(session.relations(), TableNames::isControl)) {
                session.run(connection -> session.transaction().created(name));
            }
        }
        if (version > 0 && version < RejectUpgrade.FORMAT) {
            new RejectUpgrade(session).run();
        }
    }

    private void runControl(String statement) {
        new ControlStatement(statement).on(session.backend()).ifPresent(session::execute);
    }

    private Migrator.History history(Connection connection, String name) throws SQLException {
        boolean exists = session.relations().contains(name);
        return new Migrator.History(
                connection,
                session.backend().dialect(),
                name,
                session.transaction().handOver(name),
                exists);
    }

    /**
     * Applies one change of the star, and stores it so that the history can be checked later. Flat views and marts change
     * with it, but are not stored.
     */
    public void migrateModel(
            String description,
            List<SqlStatement> renames,
            List<SqlStatement> changes,
            List<Reshaping> tables,
            List<Replacement> derived) {
        if (renames.isEmpty() && changes.isEmpty()) {
            apply(renames, changes, tables, derived);
            return;
        }
        List<String> statements = Lists.map(Lists.concat(renames, changes), SqlStatement::toString);
        List<Migrator.Migration> migrations = new ArrayList<>();
        ControlRows stored = new ControlRows(session, ControlTable.MIGRATIONS);
        for (ControlRows.Entry row : stored.orderedBy("version")) {
            migrations.add(new Migrator.Migration(
                    (int) row.number("version"),
                    row.text("description"),
                    StateJson.statements(row.text("statements"))));
        }
        int version = migrations.size() + 1;
        migrations.add(new Migrator.Migration(version, description, statements));
        stored.insert((long) version, description, StateJson.writeStatements(statements));
        session.run(connection -> migrator()
                .migrate(history(connection, Migrator.MODEL_HISTORY), migrations, missing -> {
                    if (missing.version() != version) {
                        throw Fault.MODEL.failure(
                                "The warehouse's " + Migrator.MODEL_HISTORY
                                        + " lacks a migration that was applied. Restore that table, or build in a new warehouse (--url or --schema).");
                    }
                    apply(renames, changes, tables, derived);
                }));
    }

    /** Statements that cannot run before the commit are left with {@code unfinished}. */
    public void migrateProject(List<Migrator.Script> scripts, UnfinishedScripts unfinished) {
        session.transaction()
                .shadowed()
                .ifPresentOrElse(
                        objects -> unfinished.start(
                                scripts, objects, shadows -> runScripts(scripts, Optional.of(shadows))),
                        () -> runScripts(scripts, Optional.empty()));
    }

    private void runScripts(List<Migrator.Script> scripts, Optional<Migrator.Interpreter> interpreter) {
        session.run(connection ->
                migrator().migrateProject(history(connection, Migrator.PROJECT_HISTORY), scripts, interpreter));
    }

    private void apply(
            List<SqlStatement> renames, List<SqlStatement> changes, List<Reshaping> tables, List<Replacement> derived) {
        UsersObjects objects = UsersObjects.onModel(session, tables);
        renames.forEach(objects::execute);
        objects.keepThrough(changes, derived);
    }

    private Migrator migrator() {
        return ServiceLoader.load(Migrator.class, Migrator.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .filter(migrator -> migrator.serves(session.backend().capabilities()))
                .findFirst()
                .orElseThrow(() ->
                        Fault.MODEL.failure("No migrator is installed. Put loadstar-migrations on the class path."));
    }
}
