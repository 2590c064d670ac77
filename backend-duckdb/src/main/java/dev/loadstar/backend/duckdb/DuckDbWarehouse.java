package dev.loadstar.backend.duckdb;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Embedded;
import dev.loadstar.spi.backend.EngineCatalog;
import dev.loadstar.spi.backend.ExclusiveAccess;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.spi.backend.Transaction;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.EngineTransaction;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.spi.support.WarehouseFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.duckdb.DuckDBDriver;
import org.jspecify.annotations.Nullable;

/** A star in one schema of a DuckDB file. */
record DuckDbWarehouse(WarehouseFile file, String schema) implements Warehouse, Embedded, ExclusiveAccess {
    private static final String ATTACHED = "loadstar_warehouse";
    private static final String LENT = "loadstar_lent";
    private static final Pattern HOLDER = Pattern.compile("Conflicting lock is held in (.*?\\(PID \\d+\\))");

    @Override
    public Path path() {
        return file.path();
    }

    @Override
    public String description() {
        return schema.equals("main") ? file.path().toString() : file.path() + " (schema " + schema + ")";
    }

    @Override
    public Connection connect(Access access) throws SQLException {
        return access == Access.WRITE ? file.inTurn(access, () -> open(access)) : open(access);
    }

    private Connection open(Access access) throws SQLException {
        file.prepare(access);
        if (access == Access.WRITE) {
            new WarehouseFile(log(), Map.of()).prepare(access);
        }
        Properties options = new Properties();
        options.putAll(file.options());
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("autoload_known_extensions", "false");
        options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, Boolean.toString(access == Access.READ));
        String database = file.path().toString();
        if (needsAttaching()) {
            options.putIfAbsent("temp_directory", database + ".tmp");
            database = ":memory:" + Fingerprint.of(database);
        } else {
            options.setProperty(DuckDBDriver.DUCKDB_READONLY_PROPERTY, Boolean.toString(access == Access.READ));
        }
        try {
            return Statements.setUp(
                    new DuckDBDriver().connect("jdbc:duckdb:" + database, options), opened -> setUp(opened, access));
        } catch (SQLException e) {
            throw explain(e, access);
        }
    }

    /** The driver cuts a URL at a semicolon, and has no escape for one. */
    private boolean needsAttaching() {
        return file.path().toString().contains(";");
    }

    /**
     * Where DuckDB keeps the write-ahead log. It puts ".wal" before the first question mark of the real path, so the log
     * of {@code a?b/x.duckdb} is in a folder {@code a.wal?b}, which it does not create.
     */
    private Path log() {
        try {
            return Path.of(file.path().toFile().getCanonicalPath().replaceFirst("\\?|\\z", ".wal$0"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void setUp(Connection connection, Access access) throws SQLException {
        if (!MemoryLimit.isSet(file)) {
            MemoryLimit.setDefault(connection);
        }
        String catalog = needsAttaching() ? attach(connection, access) : connection.getCatalog();
        // Schemas match in any letter case, but the catalog's views give each name as it was created.
        List<String> found = Statements.texts(
                connection,
                "select schema_name from duckdb_schemas() where database_name = ? and lower(schema_name) = lower(?)",
                catalog,
                schema);
        String qualified = Sql.quote(catalog) + "." + Sql.quote(found.isEmpty() ? schema : found.get(0));
        if (found.isEmpty()) {
            if (access == Access.READ) {
                throw Refusals.notBuilt(description());
            }
            Statements.execute(connection, "create schema if not exists " + qualified);
        }
        Statements.execute(connection, "use " + qualified, "set TimeZone = 'UTC'");
        if (access == Access.READ) {
            Statements.execute(connection, "set enable_external_access = false");
        } else {
            // An insert in order leaves row groups part full, which the next checkpoint merges by writing them all
            // again.
            Statements.execute(connection, "set preserve_insertion_order = false");
            // Row groups that are held back are compressed by one thread, at the end.
            Statements.execute(connection, "set write_buffer_row_group_count = 1");
        }
    }

    private String attach(Connection connection, Access access) throws SQLException {
        List<String> readOnly = Statements.texts(
                connection, "select readonly from duckdb_databases() where database_name = ?", ATTACHED);
        if (readOnly.isEmpty()) {
            String mode = access == Access.READ ? "read_only" : "read_write";

            Statements.execute(
                    connection,
                    "attach if not exists " + Sql.quoteText(file.path().toString()) + " as " + ATTACHED + " (" + mode
                            + ")");
        } else if (Boolean.parseBoolean(readOnly.get(0)) != (access == Access.READ)) {
            throw locked("this process", access, null);
        }
        return ATTACHED;
    }

    private LoadstarException explain(SQLException failure, Access access) {
        String message = String.valueOf(failure.getMessage());
        if (message.contains("Could not set lock on file") || message.contains("File is already open in")) {
            Matcher holder = HOLDER.matcher(message);
            return locked(holder.find() ? holder.group(1) : "another process", access, failure);
        }
        if (message.contains("with a different configuration")) {
            return locked("this process", access, failure);
        }
        if (message.contains("not a valid DuckDB database") || message.contains("sqlite_scanner")) {
            return file.notADatabase("DuckDB", failure);
        }
        boolean environment = new DuckDbBackend().classify(failure) == SqlFailure.ENVIRONMENT;
        return new LoadstarException(
                environment ? Fault.ENVIRONMENT : Fault.MODEL,
                "Cannot open " + description() + ": " + message
                        + new DuckDbBackend()
                                .advice(failure)
                                .map(advice -> "\n" + advice)
                                .orElse(""),
                failure);
    }

    private LoadstarException locked(String holder, Access access, @Nullable SQLException cause) {
        String rule = access == Access.READ
                ? "A DuckDB file cannot be read while a build or another writer has it open."
                : "Another build or a reader has it open, and a build needs a DuckDB file to itself.";
        return new Refusals.Busy(
                file.path() + " is locked by " + holder + ". " + rule + " Try again when that has finished.", cause);
    }

    @Override
    public Connection connectToFile() throws SQLException {
        return new DuckDbWarehouse(file, "main").connect(Access.READ);
    }

    @Override
    public List<String> attachTo(Connection scratch, List<String> table) throws SQLException {

        Statements.execute(
                scratch,
                "attach if not exists " + Sql.quoteText(file.path().toString()) + " as " + LENT + " (read_only)");
        return List.of(LENT, table.get(table.size() - 2), table.get(table.size() - 1));
    }

    /** Flyway would take the history table of an attached database for the scratch one's. */
    @Override
    public void detachFrom(Connection scratch) throws SQLException {
        Statements.execute(scratch, "detach database if exists " + LENT);
    }

    @Override
    public BuildLock lock(Connection connection) {
        return file.lock();
    }

    /** No build has the file open while a reader has. */
    @Override
    public boolean isBuilding(Connection connection) {
        return false;
    }

    @Override
    public <T> T readBriefly(Supplier<T> reading) {
        return file.inTurn(Access.READ, reading::get);
    }

    @Override
    public void leaveNote(String note) {
        file.announce(note);
    }

    @Override
    public Optional<String> note() {
        return file.holder().filter(note -> !note.isEmpty());
    }

    @Override
    public Loader loader() {
        return new DuckDbLoader();
    }

    @Override
    public Set<String> relations(Connection connection) throws SQLException {
        return new TreeSet<>(Statements.texts(connection, """
                select lower(table_name) from duckdb_tables()
                where database_name = current_database() and schema_name = current_schema()
                union all
                select lower(view_name) from duckdb_views()
                where database_name = current_database() and schema_name = current_schema() and not internal"""));
    }

    @Override
    public Transaction begin(Connection connection, BuildLock lock) throws SQLException {
        return new EngineTransaction(new DuckDbBackend(), this, connection);
    }

    @Override
    public EngineCatalog catalog(Connection connection) {
        return new DuckDbCatalog(connection);
    }

    @Override
    public long size() {
        return file.size(log());
    }

    @Override
    public Scratch scratch(Path folder) {
        return Scratch.inFolder(new DuckDbWarehouse(
                new WarehouseFile(folder.toAbsolutePath().resolve("warehouse.duckdb"), file.options()), "main"));
    }
}
