package dev.loadstar.backend.mysql;

import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.shadow.ShadowTransaction;
import dev.loadstar.spi.backend.EngineCatalog;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.Statements;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** A star in one database of a MySQL or MariaDB server. */
record MysqlWarehouse(MysqlUrl url, String database) implements Warehouse {
    private static final String TABLES = "from information_schema.tables where table_schema = database()";

    @Override
    public String description() {
        return url.place() + "/" + database;
    }

    @Override
    public Connection connect(Access access) throws SQLException {
        return Statements.setUp(url.open(access), connection -> {
            MysqlSession.setUp(connection, access);
            boolean exists = enter(connection);
            if (access == Access.READ && (!exists || relations(connection).isEmpty())) {
                throw Refusals.notBuilt(description());
            }
        });
    }

    /** Makes the database the connection's own, if it exists. */
    private boolean enter(Connection connection) throws SQLException {
        try {
            connection.setCatalog(database);
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() != MysqlErrors.UNKNOWN_DATABASE) {
                throw e;
            }
            return false;
        }
    }

    @Override
    public Loader loader() {
        return new MysqlLoader();
    }

    @Override
    public BuildLock lock(Connection connection) throws SQLException {

        if (!Statements.texts(connection, "select get_lock(?, 0)", lockName()).contains("1")) {
            throw Refusals.building(description());
        }
        BuildLock lock = () -> {
            if (!connection.isClosed()) {
                Statements.texts(connection, "select release_lock(?)", lockName());
            }
        };
        return Statements.setUp(lock, held -> {
            // Even IF NOT EXISTS needs the right to create the database.
            if (!enter(connection)) {
                Statements.execute(
                        connection,
                        "create database " + Sql.quote(database) + " character set utf8mb4 " + MysqlSession.COLLATE);
                connection.setCatalog(database);
            }
        });
    }

    /** Locks belong to the whole server, and some servers ignore the case of a database's name. */
    private String lockName() {
        return "loadstar_build_"
                + Fingerprint.of(database.toLowerCase(Locale.ROOT)).substring(0, 32);
    }

    @Override
    public boolean isBuilding(Connection connection) throws SQLException {
        return Statements.any(connection, "select is_used_lock(?)", lockName());
    }

    /** Some versions of MariaDB list the connection's temporary tables too. */
    @Override
    public Set<String> relations(Connection connection) throws SQLException {
        return new TreeSet<>(
                Statements.texts(connection, "select table_name " + TABLES + " and table_type <> 'TEMPORARY'"));
    }

    @Override
    public Transaction begin(Connection connection, BuildLock lock) throws SQLException {
        return new ShadowTransaction(
                this, connection, new MysqlShadowEngine(connection, database, HiddenKeys.areNeeded(connection)));
    }

    @Override
    public boolean isHalfPublished(Set<String> relations) {
        return ShadowTransaction.isSwitchingStar(relations);
    }

    @Override
    public EngineCatalog catalog(Connection connection) {
        return new MysqlCatalog(connection, database);
    }

    /** By the server's statistics, which lag behind a table that has not been analyzed since it changed. */
    @Override
    public long size() throws SQLException {
        try (Connection connection = connect(Access.WRITE)) {
            String query = "select coalesce(sum(data_length + index_length), 0) " + TABLES;
            return Statements.number(connection, query);
        }
    }

    @Override
    public Scratch scratch(Path folder) {
        return Scratch.inSchema(name -> new MysqlWarehouse(url, name), "drop database if exists {}");
    }
}
