package dev.loadstar.backend.duckdb;

import dev.loadstar.spi.backend.BackendOption;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.spi.support.WarehouseFile;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;

/** How much memory DuckDB takes before it spills to disk. */
final class MemoryLimit {
    private static final String NAME = "memory_limit";

    static final BackendOption OPTION = new BackendOption(
            NAME,
            value -> value.matches("(?i)(?=[0-9.]*[1-9])[0-9]{1,6}(\\.[0-9]{1,3})? ?[MGT]i?B"),
            "a size such as 512MB or 2GB");

    static final String ADVICE = "Give DuckDB more with `backends: {duckdb: {memory_limit: 4GB}}` in the model, or with"
            + " `;memory_limit=4GB` in its URL, which comes first. With `;threads=1` there, it needs less.";

    /** DuckDB's own default is this share of the machine's memory, or of the container's. */
    private static final double ENGINES_SHARE = 0.8;

    /** Of what the heap leaves. The rest is for the JVM itself and for what DuckDB does not count. */
    private static final double SHARE = 0.6;

    private static final long LEAST = 128L << 20;

    private static long byDefault;

    private MemoryLimit() {}

    /** The file with the model's limit, unless its URL has one. */
    static WarehouseFile add(WarehouseFile file, Map<String, String> fromModel) {
        if (isSet(file)) {
            return file;
        }
        Map<String, String> options = new LinkedHashMap<>(file.options());
        options.putAll(fromModel);
        return new WarehouseFile(file.path(), options);
    }

    static boolean isSet(WarehouseFile file) {
        return file.options().keySet().stream()
                .anyMatch(key -> key.equalsIgnoreCase(NAME) || key.equalsIgnoreCase("max_memory"));
    }

    /** DuckDB's default leaves no room for the JVM around it. It is read once, as later connections see the new one. */
    static synchronized void setDefault(Connection connection) throws SQLException {
        if (byDefault == 0) {
            String engines =
                    Statements.text(connection, "select parse_formatted_bytes(current_setting('memory_limit'))");
            byDefault = within(
                    (long) (Double.parseDouble(engines) / ENGINES_SHARE),
                    Runtime.getRuntime().maxMemory());
        }
        Statements.execute(connection, "set memory_limit = '" + byDefault + " bytes'");
    }

    private static long within(long memory, long heap) {
        return Math.max(LEAST, (long) ((memory - heap) * SHARE));
    }
}
