package dev.loadstar.sources.jdbc;

import dev.loadstar.failure.Fault;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.type.Type;
import dev.loadstar.url.PostgresAddress;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.postgresql.Driver;

/** PostgreSQL, whose values are taken in the text that the server writes. */
final class PostgresVendor implements Vendor {
    /** These print a malformed URL, password and all. They are held here, or their level would be forgotten. */
    private static final List<Logger> URL_LOGS =
            List.of(Logger.getLogger("org.postgresql.Driver"), Logger.getLogger("org.postgresql.util.PGPropertyUtil"));

    @Override
    public Connection connect(String given, Properties login) throws SQLException {
        Urls.refuseCredentials(given);
        String url = PostgresAddress.jdbc(given);
        URL_LOGS.forEach(log -> log.setLevel(Level.OFF));
        if (Driver.parseURL(url, login) == null) {
            throw Fault.MODEL.failure(
                    "its `url` is not of the form jdbc:postgresql://HOST:PORT/DATABASE, with any options percent-encoded.");
        }
        login.setProperty("loginTimeout", Integer.toString(CONNECT_SECONDS));
        login.setProperty("tcpKeepAlive", "true");
        login.setProperty("ApplicationName", "loadstar");
        // Of an option given twice the last counts. Binary values would pass through the JVM's time zone, and
        // the simple protocol has no cursors. A pooler's next client would find any statement that stayed prepared.
        String fixed =
                "binaryTransfer=false&preferQueryMode=extended&prepareThreshold=0&preparedStatementCacheQueries=0";
        return Objects.requireNonNull(new Driver().connect(url + (url.contains("?") ? "&" : "?") + fixed, login));
    }

    /** The driver uses a cursor only inside a transaction. */
    @Override
    public void prepare(Connection connection) throws SQLException {
        connection.setAutoCommit(false);
        Statements.execute(
                connection, "set transaction read only; set local time zone 'UTC'; set local extra_float_digits = 3");
    }

    @Override
    public SourceColumn column(ResultSet result, int index) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        String name = columns.getColumnLabel(index);
        return switch (columns.getColumnTypeName(index)) {
            case "int2", "int4", "int8", "smallserial", "serial", "bigserial", "oid" ->
                SourceColumn.of(name, Type.INTEGER);
            case "numeric" -> SourceColumn.decimal(name, columns.getPrecision(index), columns.getScale(index));
            case "money" -> SourceColumn.decimal(name, 0, 0).selectedAs("%s::numeric");
            case "float4", "float8" -> SourceColumn.of(name, Type.DOUBLE);
            case "bool" -> SourceColumn.bool(name);
            case "date" -> SourceColumn.of(name, Type.DATE);
            case "time" -> SourceColumn.of(name, Type.TIME).loosely();
            case "timestamp" -> SourceColumn.of(name, Type.TIMESTAMP);
            case "timestamptz" -> SourceColumn.instant(name);
            case "bytea" -> SourceColumn.binary(name);
            // The cast drops the padding, which means nothing in PostgreSQL and would break a lookup here.
            case "bpchar" -> SourceColumn.of(name, Type.TEXT).selectedAs("%s::text");
            default -> SourceColumn.of(name, Type.TEXT);
        };
    }
}
