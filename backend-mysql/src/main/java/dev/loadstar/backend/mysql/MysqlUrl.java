package dev.loadstar.backend.mysql;

import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.Warehouse;
import dev.loadstar.url.MysqlAddress;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;

/** A server, which can be named without its secrets. Both kinds are reached through MariaDB's driver. */
final class MysqlUrl {
    static final String FORM =
            "mysql://HOST:PORT/DATABASE, with USER:PASSWORD@ before the host, or as jdbc:mysql://HOST:PORT/DATABASE, with user and password as query parameters";

    private final MysqlAddress address;
    private final Configuration configuration;

    private MysqlUrl(MysqlAddress address, Configuration configuration) {
        this.address = address;
        this.configuration = configuration;
    }

    static MysqlUrl parse(String url) {
        if (!MysqlAddress.takes(url)) {
            throw Refusals.otherUrl("mysql", FORM);
        }
        MysqlAddress address = MysqlAddress.parse(url);
        Configuration configuration;
        try {
            configuration = Configuration.parse(address.url(), address.options(defaults()));
        } catch (SQLException | RuntimeException quotesTheUrl) {
            throw Refusals.otherUrl("mysql", FORM);
        }
        if (configuration == null || configuration.addresses().isEmpty()) {
            throw Refusals.otherUrl("mysql", FORM);
        }
        return new MysqlUrl(address, configuration);
    }

    /** The URL's own parameters win over these. */
    private static Properties defaults() {
        Properties defaults = new Properties();
        defaults.setProperty("connectTimeout", "10000");
        defaults.setProperty("defaultFetchSize", "5000");
        return defaults;
    }

    /** Host and port. */
    String place() {
        return configuration.addresses().stream()
                .map(server -> server.host == null ? "localhost" : server.host + ":" + server.port)
                .collect(Collectors.joining(","));
    }

    Optional<String> database() {
        return Optional.ofNullable(configuration.database());
    }

    /** A connection that is in no database, since the warehouse's may not exist yet. */
    Connection open(Warehouse.Access access) {
        try {
            return address.connect(
                    defaults(),
                    (url, options) -> Driver.connect(Configuration.parse(url, options).toBuilder()
                            .database(null)
                            .createDatabaseIfNotExist(false)
                            .allowMultiQueries(false)
                            .allowLocalInfile(access == Warehouse.Access.WRITE)
                            .autocommit(true)
                            .useAffectedRows(false)
                            .tinyInt1isBit(true)
                            .dumpQueriesOnException(false)
                            .build()));
        } catch (SQLException e) {
            throw Refusals.unreachable("mysql", "MySQL or MariaDB at " + place(), e.getMessage(), e);
        }
    }
}
