package dev.loadstar.backend.postgres;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Capabilities;
import dev.loadstar.spi.backend.Codec;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.type.Type;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;

/** PostgreSQL: one schema on a server, which others can read during a build. */
public final class PostgresBackend implements Backend {
    @Override
    public String name() {
        return "postgres";
    }

    @Override
    public Capabilities capabilities() {
        return new Capabilities(
                /* server= */ true,
                /* declaresKeys= */ true,
                /* provesReferences= */ true,
                /* hasIndexes= */ true,
                /* knownToFlyway= */ true);
    }

    @Override
    public Dialect dialect() {
        return new PostgresDialect();
    }

    @Override
    public Codec codec(Type type) {
        return new PostgresCodec(type);
    }

    /** By the SQLSTATE's class, as the manual's appendix of error codes lists them. */
    @Override
    public SqlFailure classify(SQLException failure) {
        String state = Objects.requireNonNullElse(failure.getSQLState(), "XX000");
        return switch (state) {
            case "42501" -> SqlFailure.ENVIRONMENT; // insufficient_privilege
            case "25006", "25001", "55000" -> SqlFailure.STATEMENT; // a write, or a command, that cannot run here
            case "54000" -> SqlFailure.VALUE; // a row or a key that is too long
            default ->
                switch (state.substring(0, 2)) {
                    case "21", "22", "23", "44", "P0" -> SqlFailure.VALUE;
                    case "01", "02", "07", "0A", "26", "2B", "34", "3F", "42", "54" -> SqlFailure.STATEMENT;
                    default -> SqlFailure.ENVIRONMENT;
                };
        };
    }

    @Override
    public Optional<String> advice(SQLException failure) {
        if ("54000".equals(failure.getSQLState())
                && String.valueOf(failure.getMessage()).contains("8160")) {
            return Optional.of(
                    "A row of PostgreSQL holds 8,160 bytes. A number or a time takes about 8 of them, and a text 18 to 24 however long it is, so about 400 filled text columns fit. Name those that the model does not use under the source's `exclude`, or read the file as two sources that each exclude a part.");
        }
        return "53200".equals(failure.getSQLState())
                        && String.valueOf(failure.getMessage()).contains("max_locks_per_transaction")
                ? Optional.of(
                        "If an earlier release left a fact with many partitions, `loadstar build` merges them. It can do so only while no transaction that is older than the last build is open, and no other is using the fact.")
                : Optional.empty();
    }

    @Override
    public Warehouse warehouse(Path project, Optional<String> url, Optional<String> schema) {
        String given = url.orElseThrow(() -> Refusals.noUrl(name(), PostgresUrl.FORM));
        schema.ifPresent(PostgresBackend::checkSchema);
        return new PostgresWarehouse(PostgresUrl.parse(given), schema);
    }

    /** The server would cut a long name short, and reads "$user" in a search path as the role's name. */
    private static void checkSchema(String name) {
        int bytes = name.getBytes(StandardCharsets.UTF_8).length;
        if (bytes == 0 || bytes > Names.LONGEST || name.startsWith("pg_") || name.equals("$user")) {
            throw Fault.MODEL.failure("PostgreSQL cannot use the schema '" + name + "': a name has 1 to "
                    + Names.LONGEST + " bytes, does not start with pg_ and is not $user. Choose another --schema.");
        }
    }
}
