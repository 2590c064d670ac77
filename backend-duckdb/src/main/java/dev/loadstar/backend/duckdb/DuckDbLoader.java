package dev.loadstar.backend.duckdb;

import dev.loadstar.duckdb.RowsQuery;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.type.Column;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.function.LongConsumer;

/** One INSERT of all the rows. */
public final class DuckDbLoader implements Loader {
    @Override
    public long load(
            Connection connection,
            String table,
            List<Column> columns,
            List<Constant> constants,
            Rows rows,
            LongConsumer progress)
            throws SQLException {
        RowsQuery query = new RowsQuery(columns, constants, rows, progress);
        return query.write(
                connection,
                select -> "insert into " + Sql.quote(table) + " (" + Sql.names(query.names()) + ") " + select);
    }
}
