package dev.loadstar.backend.mysql;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Batches;
import dev.loadstar.spi.source.Rows;
import dev.loadstar.type.Column;
import java.sql.Connection;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.function.LongConsumer;

/** Streams rows through one LOAD DATA LOCAL. */
final class MysqlLoader implements Loader {
    /** A statement that has a stream is sent that stream, whatever file the server asks for. */
    private static final String LOAD = """
            load data local infile 'rows' into table %s character set utf8mb4
            fields terminated by x'09' escaped by x'5c' lines terminated by x'0a' (%s)""";

    @Override
    public long load(
            Connection connection,
            String table,
            List<Column> columns,
            List<Constant> constants,
            Rows rows,
            LongConsumer progress)
            throws SQLException {
        List<String> names = Loader.names(constants, columns);
        try (Batches batches = rows.batches();
                Statement statement = Cancellation.statement(connection)) {
            RowStream stream = new RowStream(batches, columns, constants, progress);
            statement.unwrap(org.mariadb.jdbc.Statement.class).setLocalInfileInputStream(stream);
            long loaded = statement.executeLargeUpdate(LOAD.formatted(Sql.quote(table), Sql.names(names)));
            stream.rethrow();
            // Under LOCAL the server bends or skips a row that it cannot take, even in strict mode.
            SQLWarning warning = statement.getWarnings();
            if (warning != null) {
                throw new SQLDataException(warning.getMessage(), "22000");
            }
            if (loaded != stream.rows()) {
                throw new SQLDataException("The server took " + loaded + " of " + stream.rows() + " rows.", "22000");
            }
            return loaded;
        }
    }
}
