package dev.loadstar.backend.mysql;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Loader;
import dev.loadstar.spi.source.Batches;
import java.sql.Connection;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import org.snakeyaml.engine.v2.api.Load;

/** Streams rows through one LOAD DATA LOCAL. */
final class MysqlLoader implements Loader {
    /** A statement that has a stream is sent that stream, whatever file the server asks for. */
    private static final String LOAD = """
            load data local infile 'rows' into table %s character set utf8mb4
            fields terminated by x'09' escaped by x'5c' lines terminated by x'0a' (%s)""";

    @Override
    public long load(Connection connection, Load load) throws SQLException {

        try (Batches batches = load.rows().batches();
                Statement statement = Cancellation.statement(connection)) {
            RowStream stream = new RowStream(batches, load);
            statement.unwrap(org.mariadb.jdbc.Statement.class).setLocalInfileInputStream(stream);
            long loaded =
                    statement.executeLargeUpdate(LOAD.formatted(Sql.quote(load.table()), Sql.names(load.names())));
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
