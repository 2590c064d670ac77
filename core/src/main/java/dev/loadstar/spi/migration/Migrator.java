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

    /** One change of the star, as the statements that were generated for it. */
    record Migration(int version, String description, List<String> statements) {}

    /** The version that {@link #migrateControl} leads to. */
    int controlVersion();

    /** Creates or upgrades the control tables. */
    void migrateControl(Connection connection, Dialect dialect) throws SQLException;

    /** Applies those of the star's migrations that its history lacks, after checking the others against it. */
    void migrateModel(Connection connection, List<Migration> migrations) throws SQLException;
}
