package dev.loadstar.sources.jdbc;

import dev.loadstar.failure.Fault;
import dev.loadstar.spi.support.Statements;
import dev.loadstar.type.Type;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Pattern;
import org.duckdb.DuckDBDriver;

/** DuckDB, which is asked for every value as text, since its driver's objects pass through the JVM's time zone. */
record DuckDbVendor(Path project) implements Vendor {
    private static final Pattern ENVIRONMENT =
            Pattern.compile("\\b(?:IO|Out of Memory|Connection|INTERRUPT|FATAL|INTERNAL|Data Corruption) Error: ");
    private static final Pattern DATA = Pattern.compile("\\b(?:Conversion|Out of Range|Invalid Input) Error: ");
    private static final String CUT_SHORT = "22000";

    @Override
    public Connection connect(String url, Properties login) throws SQLException {
        Path file = Urls.file(project, url.replaceFirst("^jdbc:duckdb:?", "").split(";", 2)[0]);
        if (file.toString().contains(";")) {
            throw Fault.MODEL.failure("DuckDB's driver cannot open " + file + ", whose path has a semicolon. Move it.");
        }
        Properties options = new Properties();
        options.setProperty(DuckDBDriver.DUCKDB_READONLY_PROPERTY, "true");
        options.setProperty(DuckDBDriver.JDBC_STREAM_RESULTS, "true");
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("autoload_known_extensions", "false");
        try {
            return new DuckDBDriver().connect("jdbc:duckdb:" + file, options);
        } catch (SQLException e) {
            if (String.valueOf(e.getMessage()).contains("with a different configuration")) {
                throw Fault.MODEL.failure(
                        file + " is open for writing in this process, as the warehouse is during a build."
                                + " A DuckDB file cannot be both source and warehouse: give the warehouse another with --url.");
            }
            throw e;
        }
    }

    @Override
    public void prepare(Connection connection) throws SQLException {
        Statements.execute(connection, "set TimeZone = 'UTC'");
        connection.setAutoCommit(false);
    }

    /** The driver ends a stream that failed half-way as if it were complete, but a further statement then fails. */
    @Override
    public void finish(Connection connection) throws SQLException {
        try {
            Statements.execute(connection, "select 1");
        } catch (SQLException e) {
            throw new SQLException("it failed before its last row. Run it in DuckDB to see why.", CUT_SHORT, e);
        }
    }

    @Override
    public SourceColumn column(ResultSet result, int index) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        String name = columns.getColumnLabel(index);
        String type = columns.getColumnTypeName(index);
        SourceColumn column = switch (type) {
            case "TINYINT",
                    "SMALLINT",
                    "INTEGER",
                    "BIGINT",
                    "HUGEINT",
                    "BIGNUM",
                    "UTINYINT",
                    "USMALLINT",
                    "UINTEGER",
                    "UBIGINT",
                    "UHUGEINT" -> SourceColumn.of(name, Type.INTEGER);
            case "FLOAT" -> SourceColumn.of(name, Type.DOUBLE);
            case "TIME_NS" -> SourceColumn.of(name, Type.TIME);
            case "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS" -> SourceColumn.of(name, Type.TIMESTAMP);
            case "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ_NS" -> SourceColumn.instant(name);
            case "BLOB" -> SourceColumn.binary(name);
            default -> SourceColumn.of(name, Type.parse(type).orElse(Type.TEXT));
        };
        return column.selectedAs("%s::varchar");
    }

    @Override
    public Fault classify(SQLException failure) {
        String message = String.valueOf(failure.getMessage());
        if (ENVIRONMENT.matcher(message).find()) {
            return Fault.ENVIRONMENT;
        }
        return CUT_SHORT.equals(failure.getSQLState()) || DATA.matcher(message).find() ? Fault.DATA : Fault.MODEL;
    }
}
