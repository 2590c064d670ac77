package dev.loadstar.sources.jdbc;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.type.Type;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;

/** Any other engine, through a driver in the project's {@code drivers} folder and nothing but standard JDBC. */
record GenericVendor(Path project) implements Vendor {
    /** A driver registers itself for good and may load native code, so the same jars are loaded only once. */
    private static final Map<Set<Path>, ClassLoader> LOADERS = new ConcurrentHashMap<>();

    @Override
    public Connection connect(String url, Properties login) throws SQLException {
        Path folder = project.resolve("drivers").toAbsolutePath();
        try {
            for (Driver driver : ServiceLoader.load(Driver.class, loader(folder))) {
                if (driver.acceptsURL(url)) {
                    return driver.connect(url, login);
                }
            }
        } catch (IOException | ServiceConfigurationError e) {
            throw Fault.ENVIRONMENT.failure("cannot load the drivers in " + folder + ": " + e.getMessage());
        }
        throw Fault.MODEL.failure("no driver takes " + Urls.engine(url) + " URLs. Put its jar in " + folder
                + "; those for sqlite, duckdb, postgresql, mysql and mariadb are built in.");
    }

    /** The session's time zone is not known, and none is a day from UTC. The driver turns the escape into its SQL. */
    @Override
    public Optional<String> atOrAfter(String column, Type type, LocalDateTime time) {
        return Optional.of(column + " >= {ts '" + Values.format(time.minusDays(1)) + "'}")
                .filter(condition -> type.hasDate());
    }

    private static ClassLoader loader(Path folder) throws IOException {
        Set<Path> jars = new TreeSet<>();
        if (Files.isDirectory(folder)) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.jar")) {
                files.forEach(jars::add);
            }
        }
        List<URL> urls = new ArrayList<>();
        for (Path jar : jars) {
            urls.add(jar.toUri().toURL());
        }
        return LOADERS.computeIfAbsent(
                jars, unused -> new URLClassLoader(urls.toArray(URL[]::new), GenericVendor.class.getClassLoader()));
    }

    @Override
    public void prepare(Connection connection) throws SQLException {
        connection.setReadOnly(true);
        if (connection.getMetaData().supportsTransactions()) {
            connection.setAutoCommit(false);
        }
    }

    @Override
    public void finish(Connection connection) throws SQLException {
        if (!connection.getAutoCommit()) {
            connection.rollback();
        }
    }

    @Override
    public String noRows() {
        return "where 1 = 0";
    }

    @Override
    public SourceColumn column(ResultSet result, int index) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        String name = columns.getColumnLabel(index);
        int type = columns.getColumnType(index);
        return switch (type) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.BIGINT -> SourceColumn.of(name, Type.INTEGER);
            case Types.NUMERIC, Types.DECIMAL ->
                SourceColumn.decimal(name, columns.getPrecision(index), columns.getScale(index))
                        .readBy(ResultSet::getBigDecimal);
            case Types.REAL, Types.FLOAT, Types.DOUBLE ->
                SourceColumn.of(name, Type.DOUBLE).readBy(ResultSet::getObject);
            case Types.BOOLEAN -> SourceColumn.bool(name);
            case Types.BIT ->
                columns.getPrecision(index) > 1 ? SourceColumn.of(name, Type.TEXT) : SourceColumn.bool(name);
            case Types.DATE -> SourceColumn.of(name, Type.DATE).readBy((row, at) -> row.getObject(at, LocalDate.class));
            case Types.TIME -> SourceColumn.of(name, Type.TIME).readBy((row, at) -> row.getObject(at, LocalTime.class));
            case Types.TIMESTAMP ->
                SourceColumn.of(name, Type.TIMESTAMP).readBy((row, at) -> row.getObject(at, LocalDateTime.class));
            case Types.TIMESTAMP_WITH_TIMEZONE ->
                SourceColumn.of(name, Type.TIMESTAMP).readBy((row, at) -> {
                    OffsetDateTime value = row.getObject(at, OffsetDateTime.class);
                    return value == null ? null : value.toInstant();
                });
            default -> isBinary(type) ? SourceColumn.binary(name) : SourceColumn.of(name, Type.TEXT);
        };
    }

    static boolean isBinary(int type) {
        return type == Types.BINARY || type == Types.VARBINARY || type == Types.LONGVARBINARY || type == Types.BLOB;
    }

    @Override
    public Fault classify(SQLException failure) {
        return failure instanceof SQLTransientException || failure instanceof SQLRecoverableException
                ? Fault.ENVIRONMENT
                : Vendor.super.classify(failure);
    }
}
