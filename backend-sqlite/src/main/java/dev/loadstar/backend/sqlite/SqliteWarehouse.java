package dev.loadstar.backend.sqlite;

import dev.loadstar.failure.Fault;
import dev.loadstar.spi.backend.Embedded;
import dev.loadstar.spi.backend.EngineCatalog;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.spi.backend.PublishedTables;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.EngineTransaction;
import dev.loadstar.spi.support.InPlacePublication;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.spi.support.WarehouseFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import org.sqlite.JDBC;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConfig.TransactionMode;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteConnectionConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteLimits;
import org.sqlite.SQLiteOpenMode;

/** A star in one SQLite file. */
record SqliteWarehouse(WarehouseFile file) implements Warehouse, Embedded {
    private static final String LENT = "loadstar_lent";
    private static final int BUSY_MILLISECONDS = 2000;
    private static final int CACHE_KIB = 64 * 1024;

    @Override
    public Path path() {
        return file.path();
    }

    @Override
    public Connection connectToFile() throws SQLException {
        return connect(Access.READ);
    }

    @Override
    public String description() {
        return file.path().toString();
    }

    @Override
    public Connection connect(Access access) throws SQLException {
        file.prepare(access);
        Properties options = new Properties();
        options.putAll(file.options());
        SQLiteConfig config = new SQLiteConfig(options);
        config.setBusyTimeout(BUSY_MILLISECONDS);
        config.setGetGeneratedKeys(false);
        // The driver already lets one thread at a time into a connection, so SQLite need not lock it for each value.
        config.setOpenMode(SQLiteOpenMode.NOMUTEX);
        config.setReadOnly(access == Access.READ);
        if (access == Access.WRITE) {
            // A transaction that reads before it writes fails if another writer came between.
            config.setTransactionMode(TransactionMode.IMMEDIATE);
        }
        try {
            // As a URI, the path may hold a question mark.
            Connection connection =
                    JDBC.createConnection(JDBC.PREFIX + file.path().toUri().toASCIIString(), config.toProperties());
            return Statements.setUp(connection, opened -> setUp(opened, access));
        } catch (SQLException e) {
            SQLiteErrorCode code = SqliteErrors.code(e);
            if (code == SQLiteErrorCode.SQLITE_NOTADB) {
                throw file.notADatabase("SQLite", e);
            }
            if (code == SQLiteErrorCode.SQLITE_BUSY) {
                throw Fault.ENVIRONMENT.failure(
                        "Another program holds the lock on " + description() + ". Try again when it has finished.", e);
            }
            throw Fault.ENVIRONMENT.failure(
                    "Cannot open " + description() + ": " + e.getMessage()
                            + ". Check the permissions of the file and of its folder.",
                    e);
        }
    }

    private static void setUp(Connection connection, Access access) throws SQLException {
        Statements.execute(connection, "pragma schema_version", "pragma cache_size = -" + CACHE_KIB);
        if (access == Access.READ) {
            Statements.execute(connection, "pragma query_only = on");
            // VACUUM INTO writes a file even on a read-only connection, by attaching it.
            connection.unwrap(SQLiteConnection.class).setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
        } else {
            Statements.execute(
                    connection,
                    "pragma page_size = 16384",
                    "pragma journal_mode = wal",
                    "pragma journal_size_limit = " + CACHE_KIB * 1024,
                    "pragma synchronous = full",
                    "pragma foreign_keys = off",
                    "pragma temp.cache_size = -" + CACHE_KIB,
                    // Each of a sort's threads fills a buffer as large as the cache.
                    "pragma threads = " + Math.min(3, Runtime.getRuntime().availableProcessors()));
        }
        SqliteFunctions.register(connection);
    }

    @Override
    public List<String> attachTo(Connection scratch, List<String> table) throws SQLException {
        if (!Statements.any(scratch, "select name from pragma_database_list where name = ?", LENT)) {
            try (PreparedStatement attach = scratch.prepareStatement("attach ? as " + LENT)) {
                attach.setString(1, file.path().toUri().toASCIIString() + "?mode=ro");
                attach.execute();
            }
        }
        return List.of(LENT, table.get(table.size() - 1));
    }

    @Override
    public BuildLock lock(Connection connection) {
        return file.lock();
    }

    @Override
    public boolean isBuilding(Connection connection) {
        return file.holder().isPresent();
    }

    @Override
    public Loader loader() {
        return new SqliteLoader();
    }

    @Override
    public Set<String> relations(Connection connection) throws SQLException {
        return new TreeSet<>(Statements.texts(
                connection, "select lower(name) from main.sqlite_schema where type in ('table', 'view')"));
    }

    @Override
    public Transaction begin(Connection connection, BuildLock lock) throws SQLException {
        return new EngineTransaction(new SqliteBackend(), this, connection) {
            @Override
            public Publication publish(long run, PublishedTables star) throws SQLException {
                return publication(connection);
            }
        };
    }

    private static Publication publication(Connection connection) throws SQLException {
        SQLiteConnectionConfig config =
                connection.unwrap(SQLiteConnection.class).getConnectionConfig();
        return new InPlacePublication(connection) {
            /** The driver's commit also begins a transaction, whose wait for the lock must not fail a published build. */
            @Override
            public void commit() throws SQLException {
                config.setTransactionMode(TransactionMode.DEFERRED);
                try {
                    super.commit();
                } finally {
                    config.setTransactionMode(TransactionMode.IMMEDIATE);
                }
            }
        };
    }

    @Override
    public EngineCatalog catalog(Connection connection) {
        return new SqliteCatalog(connection);
    }

    @Override
    public long size() {
        return file.size(Path.of(file.path() + "-wal"));
    }

    @Override
    public Scratch scratch(Path folder) {
        return Scratch.inFolder(new SqliteBackend().warehouse(folder, Optional.empty(), Optional.empty()));
    }
}
