package dev.loadstar.backend.trino;

import dev.loadstar.failure.Fault;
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
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * A star in one schema of an Iceberg catalog.
 *
 * @param schema empty if none is named, when it can only make {@linkplain #scratch scratch} warehouses
 */
record TrinoWarehouse(TrinoUrl url, Optional<String> schema) implements Warehouse {
    @Override
    public String description() {
        return url.place() + schema.map(name -> " (schema " + name + ")").orElse("");
    }

    String schemaName() {
        return schema.orElseThrow(() -> Fault.MODEL.failure("The URL of " + url.place()
                + " names no schema. Add one after the catalog, or name one with " + "--schema; a build creates it."));
    }

    @Override
    public Connection connect(Access access) throws SQLException {
        Connection opened = url.open(schemaName());
        if (access == Access.WRITE) {
            return TransactionModes.writing(opened);
        }
        return TransactionModes.reading(Statements.setUp(opened, connection -> {
            if (relations(connection).isEmpty()) {
                throw Refusals.notBuilt(description());
            }
        }));
    }

    @Override
    public Loader loader() {
        return new TrinoLoader(url.stage());
    }

    @Override
    public BuildLock lock(Connection connection) throws SQLException {
        return Lease.take(this, connection);
    }

    @Override
    public boolean isBuilding(Connection connection) throws SQLException {
        return !Claim.Listing.of(connection, schemaName()).standing().isEmpty();
    }

    @Override
    public Set<String> relations(Connection connection) throws SQLException {
        Set<String> names = new TreeSet<>(Statements.texts(
                connection, "select table_name from information_schema.tables where table_schema = ?", schemaName()));
        names.removeIf(name -> Claim.parse(name).isPresent());
        return names;
    }

    @Override
    public Transaction begin(Connection connection, BuildLock lock) throws SQLException {
        return new ShadowTransaction(this, connection, ((Lease) lock).shadowEngine());
    }

    @Override
    public boolean isHalfPublished(Set<String> relations) {
        return ShadowTransaction.isSwitchingStar(relations);
    }

    @Override
    public EngineCatalog catalog(Connection connection) {
        return new TrinoCatalog(connection, url.catalog(), schemaName());
    }

    /** The files of each table's current snapshot. */
    @Override
    public long size() throws SQLException {
        try (Connection connection = connect(Access.WRITE)) {
            String tables =
                    "select table_name from information_schema.tables where table_schema = ? and table_type = 'BASE TABLE'";
            long bytes = 0;
            for (String table : Statements.texts(connection, tables, schemaName())) {
                String query = "select coalesce(sum(file_size_in_bytes), 0) from " + Sql.quote(table + "$files");
                bytes += Statements.number(connection, query);
            }
            return bytes;
        }
    }

    @Override
    public Warehouse.Scratch scratch(Path folder) {
        return Warehouse.Scratch.inSchema(
                name -> new TrinoWarehouse(url, Optional.of(name)), "drop schema if exists {} cascade");
    }
}
