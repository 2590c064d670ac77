package dev.loadstar.backend.duckdb;

import dev.loadstar.failure.Fault;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.BackendOption;
import dev.loadstar.spi.backend.Capabilities;
import dev.loadstar.spi.backend.Codec;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.SqlFailure;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.spi.support.WarehouseFile;
import dev.loadstar.type.Type;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** DuckDB: one file, which a build has to itself. */
public final class DuckDbBackend implements Backend {
    /** The driver gives no SQLState, but every message starts with the kind of its error. */
    private static final Pattern KIND =
            Pattern.compile("(?m)^(?:Error: |[\\w.]+Exception: )?([A-Z][A-Za-z ]{1,30}) Error: (.*)");

    private static final Pattern REFUSED_STATEMENT =
            Pattern.compile("read-only mode|Cannot change configuration|Cannot enable");

    @Override
    public String name() {
        return "duckdb";
    }

    /** Foreign keys would forbid delete-then-load in one transaction, and indexes most changes of a table. */
    @Override
    public Capabilities capabilities() {
        return new Capabilities(
                /* server= */ false,
                /* declaresKeys= */ false,
                /* provesReferences= */ false,
                /* hasIndexes= */ true,
                /* knownToFlyway= */ true);
    }

    @Override
    public Dialect dialect() {
        return new DuckDbDialect();
    }

    @Override
    public Codec codec(Type type) {
        return new DuckDbCodec(type);
    }

    @Override
    public SqlFailure classify(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        Matcher error = KIND.matcher(message);
        if (!error.find()) {
            return message.contains("loadstar:") ? SqlFailure.VALUE : withoutKind(message);
        }
        return switch (error.group(1)) {
            case "Conversion", "Out of Range", "Constraint", "Decimal", "Divide by Zero" -> SqlFailure.VALUE;
            case "Invalid Input" ->
                !error.group(2).contains("loadstar:")
                                && REFUSED_STATEMENT.matcher(error.group(2)).find()
                        ? SqlFailure.STATEMENT
                        : SqlFailure.VALUE;
            case "IO",
                    "Out of Memory",
                    "Connection",
                    "TransactionContext",
                    "Serialization",
                    "INTERRUPT",
                    "FATAL",
                    "INTERNAL",
                    "HTTP",
                    "Network",
                    "Data Corruption" -> SqlFailure.ENVIRONMENT;
            default -> SqlFailure.STATEMENT;
        };
    }

    /** The driver's own complaints are about how it was called, unless the connection is gone. */
    private static SqlFailure withoutKind(String message) {
        return message.contains("closed") ? SqlFailure.ENVIRONMENT : SqlFailure.STATEMENT;
    }

    @Override
    public List<BackendOption> options() {
        return List.of(MemoryLimit.OPTION);
    }

    @Override
    public Optional<String> advice(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        // A commit or an appender wraps the error in one of another kind.
        boolean exhausted = Stream.of(
                        "Out of Memory", "failed to pin block", "could not allocate block", "failed to allocate data")
                .anyMatch(message::contains);
        return exhausted ? Optional.of(MemoryLimit.ADVICE) : Optional.empty();
    }

    @Override
    public Warehouse warehouse(Path project, Optional<String> url, Optional<String> schema) {
        return warehouse(project, url, schema, Map.of());
    }

    @Override
    public Warehouse warehouse(
            Path project, Optional<String> url, Optional<String> schema, Map<String, String> options) {
        String name = schema.orElse("main");
        if (name.isEmpty() || Set.of("information_schema", "pg_catalog").contains(name.toLowerCase(Locale.ROOT))) {
            throw Fault.MODEL.failure(
                    "DuckDB cannot keep tables in a schema named '" + name + "'. Choose another --schema.");
        }
        return new DuckDbWarehouse(MemoryLimit.add(WarehouseFile.locate(project, url, name(), ";;"), options), name);
    }
}
