package dev.loadstar.state;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.session.Row;
import dev.loadstar.session.Session;
import dev.loadstar.spi.backend.Reshaping;
import dev.loadstar.spi.migration.Migrator;
import dev.loadstar.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import java.util.stream.Stream;

/** Brings a warehouse's schemas up to date through the migrator, in the session's open transaction. */
public record Schemas(Session session) {
    /** Whether loadstar has never built here. */
    public boolean isBlank() {
        return !session.call(session.warehouse()::relations).contains(Migrator.CONTROL_HISTORY);
    }

    /** Creates or upgrades the control tables. The migrator is slow to start, so it runs only if they are behind. */
    public void migrateControl() {
        Migrator migrator = migrator();
        long version = 0;
        if (!isBlank()) {
            version = session.number(
                    Sql.of("select max(cast(h.version as integer)) from {} h", Sql.name(Migrator.CONTROL_HISTORY)));
        }
        if (version > migrator.controlVersion()) {
            throw new LoadstarException(
                    Fault.MODEL,
                    session.warehouse().description() + " was built by a later release of loadstar (format " + version
                            + "; this one knows " + migrator.controlVersion() + "). Upgrade loadstar.");
        }
        if (version < migrator.controlVersion()) {
            session.run(connection ->
                    migrator.migrateControl(connection, session.backend().dialect()));
        }
    }

    /** Applies one change of the star, and stores it so that the history can be checked later. What is derived stays outside it. */
    public void migrateModel(
            String description,
            List<Sql> renames,
            List<Sql> changes,
            List<Reshaping> tables,
            List<Replacement> derived) {
        if (renames.isEmpty() && changes.isEmpty()) {
            apply(renames, changes, tables, derived);
            return;
        }
        List<String> statements = Stream.concat(renames.stream(), changes.stream())
                .map(Sql::toString)
                .toList();
        List<Migrator.Migration> migrations = new ArrayList<>();
        for (Row row : ControlTable.MIGRATIONS.read(session, "version")) {
            migrations.add(new Migrator.Migration((int) row.number(0), row.text(1), StateJson.statements(row.text(2))));
        }
        int version = migrations.size() + 1;
        migrations.add(new Migrator.Migration(version, description, statements));
        ControlTable.MIGRATIONS.insert(session, (long) version, description, StateJson.writeStatements(statements));
        session.run(connection ->
                migrator().migrateModel(connection, migrations, () -> apply(renames, changes, tables, derived)));
    }

    public void migrateProject(List<Migrator.Script> scripts) {
        session.run(connection -> migrator().migrateProject(connection, scripts));
    }

    private void apply(List<Sql> renames, List<Sql> changes, List<Reshaping> tables, List<Replacement> derived) {
        UsersObjects objects = UsersObjects.onModel(session, tables);
        renames.forEach(objects::execute);
        objects.keepThrough(changes, derived);
    }

    private static Migrator migrator() {
        return ServiceLoader.load(Migrator.class, Migrator.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new LoadstarException(
                        Fault.MODEL, "No migrator is installed. Put loadstar-migrations on the class path."));
    }
}
