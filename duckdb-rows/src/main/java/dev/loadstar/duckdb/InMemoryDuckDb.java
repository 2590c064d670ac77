package dev.loadstar.duckdb;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.UUID;
import org.duckdb.DuckDBDriver;

/** Opens a DuckDB for passing work. It downloads no extension, and spills to the temporary folder past 1 GB. */
public final class InMemoryDuckDb {
    private InMemoryDuckDb() {}

    public static Connection open(int threads) throws SQLException {
        Path spill = Path.of(System.getProperty("java.io.tmpdir"), "loadstar-spill-" + UUID.randomUUID());
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("temp_directory", spill.toString());
        settings.setProperty("memory_limit", "1GB");
        settings.setProperty("threads", Integer.toString(threads));
        return new DuckDBDriver().connect("jdbc:duckdb:", settings);
    }
}
