package dev.loadstar.spi.migration;

import dev.loadstar.spi.backend.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Applies schema changes and records them, inside the connection's open transaction. It commits nothing. */
public interface Migrator {
    /** The history of the control tables. Its {@code version} column is how a build knows that it can skip this. */
    String CONTROL_HISTORY = "loadstar_control_history";

    /** The history of the star. */
    String MODEL_HISTORY = "loadstar_model_history";

    /** The history of the project's own scripts. */
    String PROJECT_HISTORY = "loadstar_project_history";

    /** A file of SQL, named as Flyway names them. */
    record Script(String name, String text) {}

    /** One change of the star, as the statements that were generated for it. */
    record Migration(int version, String description, List<String> statements) {}

    /** Runs a migration's statements, with whatever has to happen around them. */
    interface Work {
        void run() throws SQLException;
    }

    /** The version that {@link #migrateControl} leads to. */
    int controlVersion();

    /** Creates or upgrades the control tables. */
    void migrateControl(Connection connection, Dialect dialect) throws SQLException;

    /** Checks the star's earlier migrations against its history, and records the last one, which {@code apply} carries out. */
    void migrateModel(Connection connection, List<Migration> migrations, Work apply) throws SQLException;

    /** Applies those of a project's scripts that its history lacks. One that fails is a mistake, and is named. */
    void migrateProject(Connection connection, List<Script> scripts) throws SQLException;
}
