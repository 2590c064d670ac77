package dev.loadstar.backend.sqlite;

import dev.loadstar.failure.Fault;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Capabilities;
import dev.loadstar.spi.backend.Codec;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.WarehouseFile;
import dev.loadstar.type.Type;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;

/** SQLite: one file, which others can read during a build. */
public final class SqliteBackend implements Backend {
    @Override
    public String name() {
        return "sqlite";
    }

    @Override
    public boolean isDefault() {
        return true;
    }

    @Override
    public Capabilities capabilities() {
        return new Capabilities(
                /* server= */ false,
                /* declaresKeys= */ true,
                /* provesReferences= */ false,
                /* hasIndexes= */ true,
                /* knownToFlyway= */ true);
    }

    @Override
    public Dialect dialect() {
        return new SqliteDialect();
    }

    @Override
    public Codec codec(Type type) {
        return new SqliteCodec(type);
    }

    @Override
    public SqlFailure classify(SQLException failure) {
        return SqliteErrors.classify(failure);
    }

    @Override
    public Warehouse warehouse(Path project, Optional<String> url, Optional<String> schema) {
        if (schema.isPresent()) {
            throw Fault.MODEL.failure(
                    "SQLite has no schemas, so it cannot use the schema '" + schema.get() + "'. Leave out --schema "
                            + "and the model's `backends: {sqlite: {schema}}`; --url names another file.");
        }
        return new SqliteWarehouse(WarehouseFile.locate(project, url, name(), "?&"));
    }
}
