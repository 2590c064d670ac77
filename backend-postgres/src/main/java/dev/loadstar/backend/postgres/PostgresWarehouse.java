package dev.loadstar.backend.postgres;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.EngineCatalog;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.backend.Publication;
import dev.loadstar.spi.backend.PublishedTables;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.EngineTransaction;
import dev.loadstar.spi.support.Statements;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.postgresql.PGConnection;

/**
 * A star in one schema of a PostgreSQL database.
 *
 * @param schema empty for the one that the connection starts in
 */
record PostgresWarehouse(PostgresUrl url, Optional<String> schema) implements Warehouse {
    /** A parallel hash lives in shared memory, of which a container has 64 MB unless it is told otherwise. */
    private static final String SESSION = """
            set TimeZone = 'UTC';
            set standard_conforming_strings = on;
            set lock_timeout = '10s';
            set work_mem = '128MB';
            set jit = off;
            set enable_parallel_hash = off;
            """;

    /**
     * The keepalives free the lock of a client whose machine went away. The default cost of a random page is that of a
     * spinning disk, at which a change of one row in a hundred scans the whole table instead of using its index.
     */
    private static final String WRITING = """
            set default_transaction_isolation = 'read committed';
            set maintenance_work_mem = '256MB';
            set random_page_cost = 1.1;
            set tcp_keepalives_idle = 30;
            set tcp_keepalives_interval = 10;
            set tcp_keepalives_count = 3""";

    private static final String READING = """
            set default_transaction_isolation = 'repeatable read';
            set default_transaction_read_only = on""";

    static final String RELATIONS = """
            from pg_class c join pg_namespace n on n.oid = c.relnamespace
            where n.nspname = current_schema() and c.relkind in ('r', 'p', 'v', 'm', 'f')""";

    @Override
    public String description() {
        return url.place() + schema.map(name -> " (schema " + name + ")").orElse("");
    }

    @Override
    public Connection connect(Access access) throws SQLException {
        return Statements.setUp(url.open(), connection -> {
            setUp(connection, access);
            if (access == Access.READ && relations(connection).isEmpty()) {
                throw Refusals.notBuilt(description());
            }
        });
    }

    private void setUp(Connection connection, Access access) throws SQLException {
        String encoding = connection.unwrap(PGConnection.class).getParameterStatus("server_encoding");
        if (!"UTF8".equals(encoding)) {
            throw Fault.MODEL.failure(
                    "The database " + url.place() + " has the encoding " + encoding + ", in which text would not "
                            + "compare as it does on the other backends. Name a UTF8 database in --url.");
        }
        new Pooler(url).requireOwnSession(connection);
        Statements.execute(connection, SESSION + (access == Access.READ ? READING : WRITING));
        Statements.texts(connection, "select set_config('search_path', ?, false)", Sql.quote(schemaName(connection)));
        // Otherwise the server notices a killed client, and frees its locks, only when the statement ends. The setting
        // is unknown before version 14, and refused on Windows.
        prefer(connection, "set client_connection_check_interval = '200ms'");
        if (access == Access.WRITE) {
            // This is refused in a session that a pooler has reused, if that has had a temporary table.
            prefer(connection, "set temp_buffers = '64MB'");
        }
    }

    private static void prefer(Connection connection, String setting) throws SQLException {
        try {
            Statements.execute(connection, setting);
        } catch (SQLException e) {
            if (!"42704".equals(e.getSQLState()) && !"22023".equals(e.getSQLState())) {
                throw e;
            }
        }
    }

    private String schemaName(Connection connection) throws SQLException {
        String name = schema.isPresent() ? schema.get() : connection.getSchema();
        if (name == null) {
            throw Fault.MODEL.failure("No schema on the search path of " + url.place()
                    + " exists. Name one with --schema, which " + "creates it.");
        }
        return name;
    }

    @Override
    public BuildLock lock(Connection connection) throws SQLException {
        String name = schemaName(connection);
        String key = lockKey(name);
        if (!Statements.any(connection, "select 1 where pg_try_advisory_lock(cast(? as bigint))", key)) {
            throw Refusals.building(description());
        }
        BuildLock lock = () -> {
            if (!connection.isClosed()) {
                Statements.texts(connection, "select pg_advisory_unlock(cast(? as bigint))", key);
            }
        };
        return Statements.setUp(lock, held -> {
            // Even IF NOT EXISTS needs the right to create schemas, which the owner of one may lack.
            if (!Statements.any(connection, "select 1 from pg_namespace where nspname = ?", name)) {
                Statements.execute(connection, "create schema " + Sql.quote(name));
            }
            heal(connection);
            new Replication(connection).identifyAllRows();
        });
    }

    /** This comes before all else, since a fact with thousands of partitions cannot even be counted. */
    private static void heal(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        try {
            new Compaction(connection).heal();
        } finally {
            connection.setAutoCommit(true);
        }
    }

    private static String lockKey(String schemaName) {
        return Long.toString(HexFormat.fromHexDigitsToLong(Fingerprint.of("loadstar build " + schemaName), 0, 16));
    }

    @Override
    public boolean isBuilding(Connection connection) throws SQLException {
        String query = """
                select 1 from pg_locks l join pg_database d on d.oid = l.database
                where l.locktype = 'advisory' and l.granted and l.objsubid = 1 and d.datname = current_database()
                  and (cast(l.classid as bigint) << 32 | cast(l.objid as bigint)) = cast(? as bigint)""";
        return Statements.any(connection, query, lockKey(schemaName(connection)));
    }

    @Override
    public Loader loader() {
        return new PostgresLoader();
    }

    @Override
    public Set<String> relations(Connection connection) throws SQLException {
        return new TreeSet<>(Statements.texts(connection, "select c.relname " + RELATIONS));
    }

    @Override
    public Transaction begin(Connection connection, BuildLock lock) throws SQLException {
        return new EngineTransaction(new PostgresBackend(), this, connection) {
            @Override
            public Publication publish(long run, PublishedTables star) throws SQLException {
                new Compaction(connection).run();
                return new PartitionPublication(connection, run);
            }

            @Override
            public void created(String table) throws SQLException {
                new Replication(connection).identifyRows(table);
            }
        };
    }

    @Override
    public EngineCatalog catalog(Connection connection) {
        return new PostgresCatalog(connection);
    }

    @Override
    public long size() throws SQLException {
        try (Connection connection = connect(Access.WRITE)) {
            String query = "select coalesce(sum(pg_total_relation_size(c.oid)), 0) " + RELATIONS;
            return Statements.number(connection, query);
        }
    }

    @Override
    public Scratch scratch(Path folder) {
        try (Connection connection = url.open()) {
            new Replication(connection).refuseScratch(url.place());
        } catch (SQLException e) {
            throw Fault.ENVIRONMENT.failure(
                    "Cannot read the publications of " + url.place() + ": " + e.getMessage(), e);
        }
        return Scratch.inSchema(
                name -> new PostgresWarehouse(url, Optional.of(name)), "drop schema if exists {} cascade");
    }
}
