package dev.loadstar.migrations;

import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.migration.Migrator;
import dev.loadstar.type.Type;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Migrates through Flyway, none of which is loaded until there is something to migrate. */
public final class FlywayMigrator implements Migrator {
    /** In order of version, from 1. They are listed so that nothing scans the class path. */
    private static final List<String> CONTROL_SCRIPTS = List.of("V1__control_tables.sql", "V2__derived.sql");

    @Override
    public int controlVersion() {
        return CONTROL_SCRIPTS.size();
    }

    @Override
    public void migrateControl(Connection connection, Dialect dialect) throws SQLException {
        Map<String, String> types = Stream.of(
                        Type.TEXT, Type.INTEGER, Type.DOUBLE, Type.DATE, Type.TIMESTAMP, Type.BOOLEAN)
                .collect(Collectors.toMap(Type::toString, dialect::columnType));
        new History(connection, CONTROL_HISTORY).applyScripts(CONTROL_SCRIPTS, types);
    }

    @Override
    public void migrateModel(Connection connection, List<Migration> migrations, Work apply) throws SQLException {
        new History(connection, MODEL_HISTORY).applyGenerated(migrations, apply);
    }

    @Override
    public void migrateProject(Connection connection, List<Script> scripts) throws SQLException {
        new History(connection, PROJECT_HISTORY).applyProject(scripts);
    }
}
