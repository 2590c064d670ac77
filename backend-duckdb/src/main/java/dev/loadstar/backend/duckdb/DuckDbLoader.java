package dev.loadstar.backend.duckdb;

import dev.loadstar.duckdb.RowsQuery;
import dev.loadstar.spi.backend.Loader;
import java.sql.Connection;
import java.sql.SQLException;
import org.snakeyaml.engine.v2.api.Load;

/** One INSERT of all the rows. */
final class DuckDbLoader implements Loader {
    @Override
    public long load(Connection connection, Load load) throws SQLException {
        return new RowsQuery(load).write(connection, select -> "insert into " + load.target() + " " + select);
    }
}
