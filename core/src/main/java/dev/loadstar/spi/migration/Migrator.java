package dev.loadstar.spi.migration;

import dev.loadstar.spi.backend.Capabilities;
import dev.loadstar.spi.backend.Dialect;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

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
        void run(Migration migration) throws SQLException;
    }

    /** Runs the statements of a project's scripts in the engine's place. */
    interface Interpreter {
        void run(String script, String statement) throws SQLException;
    }

    /**
     * One of the histories.
     *
     * @param table where it is for now, which is not under its name while it is in a shadow
     * @param exists whether that table is there already
     */
    record History(Connection connection, Dialect dialect, String name, String table, boolean exists) {
        public boolean isInShadow() {
            return !table.equals(name);
        }
    }

    /** Whether it can keep histories in an engine. */
    boolean serves(Capabilities engine);

    /** The version of the control tables that this release works with. */
    int controlVersion();

    /**
     * Creates or upgrades the control tables.
     *
     * @param apply runs a script where the history is in a shadow; {@code ${text}} and its like stand for column types in it
     */
    void migrateControl(History history, Work apply) throws SQLException;

    /** Checks migrations against a history, and records those that it lacks, which {@code apply} carries out. */
    void migrate(History history, List<Migration> migrations, Work apply) throws SQLException;

    /**
     * Applies those of a project's scripts that its history lacks. One that fails is a mistake, and is named.
     *
     * @param interpreter present where the history is in a shadow
     */
    void migrateProject(History history, List<Script> scripts, Optional<Interpreter> interpreter) throws SQLException;
}
