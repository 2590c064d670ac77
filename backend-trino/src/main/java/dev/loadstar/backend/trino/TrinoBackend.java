package dev.loadstar.backend.trino;

import dev.loadstar.backend.trino.sql.TrinoDialect;
import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.text.Names;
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
import java.util.Optional;
import java.util.regex.Pattern;

/** Trino: one schema of an Iceberg catalog. */
public final class TrinoBackend implements Backend {
    /** Trino's codes come in blocks: a user's errors first, then its own, a lack of resources, and each connector's. */
    private static final int FIRST_INTERNAL_ERROR = 0x1_0000;

    /** Trino folds every name to lower case, and a catalog makes a folder's name of a schema's. */
    private static final Pattern SCHEMA = Pattern.compile("[a-z0-9_][a-z0-9_-]{0," + (Names.LONGEST - 1) + "}");

    @Override
    public String name() {
        return "trino";
    }

    @Override
    public Capabilities capabilities() {
        return new Capabilities(
                /* server= */ true,
                /* declaresKeys= */ false,
                /* provesReferences= */ false,
                /* hasIndexes= */ false,
                /* knownToFlyway= */ false);
    }

    @Override
    public Dialect dialect() {
        return new TrinoDialect();
    }

    @Override
    public Codec codec(Type type) {
        return new TrinoCodec(type);
    }

    /** By the numbers of Trino's {@code StandardErrorCode}, as it sends no SQLSTATE. */
    @Override
    public SqlFailure classify(SQLException failure) {
        // The driver's own errors have the code 0 too, which is that of fail().
        if (!String.valueOf(failure.getMessage()).startsWith("Query failed")) {
            return SqlFailure.ENVIRONMENT;
        }
        return switch (failure.getErrorCode()) {
            case 0, // GENERIC_USER_ERROR
                    7, // INVALID_FUNCTION_ARGUMENT
                    8, // DIVISION_BY_ZERO
                    9, // INVALID_CAST_ARGUMENT
                    16, // CONSTRAINT_VIOLATION
                    19, // NUMERIC_VALUE_OUT_OF_RANGE
                    28, // SUBQUERY_MULTIPLE_ROWS
                    119 -> // MERGE_TARGET_ROW_MULTIPLE_MATCHES
                SqlFailure.VALUE;
            case 2, // ABANDONED_QUERY
                    3, // USER_CANCELED
                    4, // PERMISSION_DENIED
                    17, // TRANSACTION_CONFLICT
                    20, // UNKNOWN_TRANSACTION
                    31, // QUERY_REJECTED
                    38, // ADMINISTRATIVELY_KILLED
                    125 -> // CATALOG_UNAVAILABLE
                SqlFailure.ENVIRONMENT;
            default -> failure.getErrorCode() < FIRST_INTERNAL_ERROR ? SqlFailure.STATEMENT : SqlFailure.ENVIRONMENT;
        };
    }

    @Override
    public Warehouse warehouse(Path project, Optional<String> url, Optional<String> schema) {
        TrinoUrl parsed = TrinoUrl.parse(url.orElseThrow(() -> Refusals.noUrl(name(), TrinoUrl.FORM)));
        Optional<String> name = schema.or(parsed::schema);
        name.ifPresent(TrinoBackend::checkSchema);
        return new TrinoWarehouse(parsed, name);
    }

    private static void checkSchema(String name) {
        if (!SCHEMA.matcher(name).matches() || name.equals("information_schema") || name.equals("system")) {
            throw Fault.MODEL.failure(
                    "Trino cannot use the schema " + Values.show(name) + ": a name has 1 to " + Names.LONGEST
                            + " of the characters a to z, 0 to 9, _ and -, and is not information_schema or system. "
                            + "Choose another --schema.");
        }
    }
}
