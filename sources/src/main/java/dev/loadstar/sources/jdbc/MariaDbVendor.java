package dev.loadstar.sources.jdbc;

import dev.loadstar.failure.Fault;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.type.Type;
import dev.loadstar.url.MysqlAddress;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Driver;

/** MariaDB and MySQL, both through MariaDB's driver. */
final class MariaDbVendor implements Vendor {
    /** A full disk or table, no memory, and a lock's timeout, which have no SQLSTATE of their own. */
    private static final Set<Integer> SHORTAGES = Set.of(1021, 1037, 1038, 1041, 1114, 1205);

    private static final Map<String, String> FIXED = Map.of(
            "allowMultiQueries",
            "false",
            "allowLocalInfile",
            "false",
            "createDatabaseIfNotExist",
            "false",
            "yearIsDateType",
            "true");

    private static final String AS_TEXT = "cast(%s as char)";
    private static final String AS_NUMBER = "%s + 0";

    @Override
    public Connection connect(String url, Properties login) throws SQLException {
        Urls.refuseCredentials(url);
        login.setProperty("connectTimeout", Integer.toString(CONNECT_SECONDS * 1000));
        return MysqlAddress.parse(url).connect(login, (address, options) -> {
            FIXED.forEach((name, value) -> {
                options.keySet().removeIf(given -> name.equalsIgnoreCase(given.toString()));
                options.setProperty(name, value);
            });
            return Objects.requireNonNull(new Driver().connect(address, options), "the URL is not one of its driver's");
        });
    }

    @Override
    public void prepare(Connection connection) throws SQLException {
        Statements.execute(connection, "set session transaction read only");
        // A server's own sql_select_limit would cut the result short without a word.
        Statements.execute(connection, "set time_zone = '+00:00', sql_select_limit = 18446744073709551615");
        connection.setAutoCommit(false);
    }

    @Override
    public SourceColumn column(ResultSet result, int index) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        String name = columns.getColumnLabel(index);
        int precision = columns.getPrecision(index);
        return switch (columns.getColumnTypeName(index).split(" ", 2)[0]) {
            case "BOOLEAN" -> SourceColumn.of(name, Type.BOOLEAN).selectedAs(AS_NUMBER);
            case "BIT" ->
                SourceColumn.of(name, precision == 1 ? Type.BOOLEAN : Type.INTEGER)
                        .selectedAs(AS_NUMBER);
            case "TINYINT", "SMALLINT", "MEDIUMINT", "INT", "INTEGER", "BIGINT" -> SourceColumn.of(name, Type.INTEGER);
            case "YEAR" -> SourceColumn.of(name, Type.INTEGER).selectedAs(AS_NUMBER);
            case "DECIMAL" -> SourceColumn.decimal(name, precision, columns.getScale(index));
            // The server writes only six digits of a float, so it is fetched as a double and narrowed again.
            case "FLOAT" ->
                SourceColumn.of(name, Type.DOUBLE).selectedAs("%s + 0e0").readBy(MariaDbVendor::narrowed);
            case "DOUBLE" -> SourceColumn.of(name, Type.DOUBLE);
            case "DATE" -> zeroAsNull(SourceColumn.of(name, Type.DATE).loosely());
            case "DATETIME" -> zeroAsNull(SourceColumn.of(name, Type.TIMESTAMP).loosely());
            case "TIMESTAMP" -> zeroAsNull(SourceColumn.instant(name));
            case "TIME" -> SourceColumn.of(name, Type.TIME).selectedAs(AS_TEXT).loosely();
            case "JSON" -> SourceColumn.of(name, Type.TEXT);
            default ->
                GenericVendor.isBinary(columns.getColumnType(index))
                        ? SourceColumn.binary(name)
                        : SourceColumn.of(name, Type.TEXT);
        };
    }

    private static @Nullable Object narrowed(ResultSet row, int index) throws SQLException {
        double value = row.getDouble(index);
        return row.wasNull() ? null : Float.toString((float) value);
    }

    /** Also keeps zero dates, which are staged as NULL and so must always be read. */
    @Override
    public Optional<String> atOrAfter(String column, Type type, LocalDateTime time) {
        return Vendor.super
                .atOrAfter(column, type, time)
                .map(condition -> condition + " or " + column + " < timestamp '1000-01-01 00:00:00'");
    }

    private static SourceColumn zeroAsNull(SourceColumn column) {
        return column.selectedAs(AS_TEXT).readBy((row, index) -> {
            Object value = column.getter().get(row, index);
            return value instanceof String text && "0000-00-00 00:00:00.000000".startsWith(text) ? null : value;
        });
    }

    @Override
    public Fault classify(SQLException failure) {
        return SHORTAGES.contains(failure.getErrorCode()) ? Fault.ENVIRONMENT : Vendor.super.classify(failure);
    }
}
