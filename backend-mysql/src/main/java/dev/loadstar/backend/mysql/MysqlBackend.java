package dev.loadstar.backend.mysql;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Capabilities;
import dev.loadstar.spi.backend.Codec;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.type.Type;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** MySQL and MariaDB: one database on a server. */
public final class MysqlBackend implements Backend {
    /** The server's limit on a database's name, in characters. */
    private static final int LONGEST_NAME = 64;

    private static final Set<String> SERVERS_OWN = Set.of("mysql", "sys", "information_schema", "performance_schema");

    @Override
    public String name() {
        return "mysql";
    }

    /** A foreign key would follow its table through a rename, and a unique key cannot cover a long text. */
    @Override
    public Capabilities capabilities() {
        return new Capabilities(
                /* server= */ true,
                /* declaresKeys= */ false,
                /* provesReferences= */ false,
                /* hasIndexes= */ true,
                /* knownToFlyway= */ true);
    }

    @Override
    public Dialect dialect() {
        return new MysqlDialect();
    }

    @Override
    public Codec codec(Type type) {
        return new MysqlCodec(type);
    }

    @Override
    public SqlFailure classify(SQLException failure) {
        return MysqlErrors.classify(failure);
    }

    @Override
    public Optional<String> cause(SQLException failure) {
        return MysqlErrors.cause(failure);
    }

    @Override
    public Optional<String> advice(SQLException failure) {
        return MysqlErrors.advice(failure);
    }

    @Override
    public Warehouse warehouse(Path project, Optional<String> url, Optional<String> schema) {
        MysqlUrl server = MysqlUrl.parse(url.orElseThrow(() -> Refusals.noUrl(name(), MysqlUrl.FORM)));
        String database = schema.or(server::database)
                .orElseThrow(() -> Fault.MODEL.failure("The URL of " + server.place()
                        + " names no database. Add one to it, or name one with " + "--schema."));
        checkDatabase(database);
        return new MysqlWarehouse(server, database);
    }

    private static void checkDatabase(String name) {
        if (name.isEmpty()
                || name.length() > LONGEST_NAME
                || name.endsWith(" ")
                || name.chars().anyMatch(unit -> unit == 0 || Character.isSurrogate((char) unit))
                || SERVERS_OWN.contains(name.toLowerCase(Locale.ROOT))) {
            throw Fault.MODEL.failure(
                    "The mysql backend cannot use the database " + Values.show(name) + ": a name has 1 to "
                            + LONGEST_NAME + " characters from U+0001 to U+FFFF, does not end in a space and is not "
                            + "one of the server's own. Choose another with --schema.");
        }
    }
}
