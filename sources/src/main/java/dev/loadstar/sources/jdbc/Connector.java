package dev.loadstar.sources.jdbc;

import dev.loadstar.failure.Cancellation;
import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.source.Origin;
import dev.loadstar.url.MysqlAddress;
import dev.loadstar.url.PostgresAddress;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;

/** Opens read-only connections, and turns a driver's failures into messages that hold no secret. */
final class Connector {
    /** What is done with a connection. */
    interface Work<T> {
        T run(Connection connection) throws SQLException;
    }

    private final String source;
    private final Origin.Database origin;
    private final Vendor vendor;

    Connector(String source, Origin.Database origin, Path project) {
        this.source = source;
        this.origin = origin;
        vendor = vendor(origin.url(), project);
    }

    private Vendor vendor(String url, Path project) {
        if (PostgresAddress.takes(url)) {
            return new PostgresVendor();
        }
        if (MysqlAddress.takes(url)) {
            return new MariaDbVendor();
        }
        if (!url.startsWith("jdbc:")) {
            throw Fault.MODEL.failure(
                    "Source '" + source
                            + "': a database's URL starts with postgres://, postgresql://, mysql:// or mariadb://, or is a JDBC URL such as jdbc:ENGINE://HOST/DATABASE.");
        }
        return switch (url.split(":", 3)[1]) {
            case "sqlite" -> new SqliteVendor(project);
            case "duckdb" -> new DuckDbVendor(project);
            default -> new GenericVendor(project);
        };
    }

    Vendor vendor() {
        return vendor;
    }

    /** A driver's exception is never kept as a cause, since its message may quote the URL. */
    <T> T withConnection(Work<T> work) {
        try (Connection connection = connect()) {
            vendor.prepare(connection);
            T result = work.run(connection);
            vendor.finish(connection);
            return result;
        } catch (SQLException e) {
            Cancellation.check();
            Fault fault = vendor.classify(e);
            String what = origin.isQuery() ? "the query" : "table " + origin.relation();
            throw new LoadstarException(
                    fault,
                    fault == Fault.ENVIRONMENT
                            ? "Source '" + source + "': reading " + what + " of " + shown() + " broke off: " + reason(e)
                                    + "\nNothing of it was staged. Build again when the database is available."
                            : "Source '" + source + "': " + shown() + " could not give " + what + ": " + reason(e)
                                    + "\nCheck `" + (origin.isQuery() ? "query" : "table")
                                    + "` under `jdbc`. It is read in the database's own dialect, and may change nothing.");
        }
    }

    private Connection connect() {
        Properties login = new Properties();
        origin.user().ifPresent(user -> login.setProperty("user", user));
        origin.password().ifPresent(password -> login.setProperty("password", password));
        try {
            return vendor.connect(origin.url(), login);
        } catch (LoadstarException e) {
            throw e.fault().failure("Source '" + source + "': " + e.getMessage());
        } catch (SQLException | RuntimeException | LinkageError e) {
            throw Fault.ENVIRONMENT.failure("Source '" + source + "': cannot connect to " + shown() + ": " + reason(e)
                    + "\nCheck that the database is available, and `url`, `user` and `password` under `jdbc`.");
        }
    }

    private String shown() {
        return Urls.shown(origin.url());
    }

    private String reason(Throwable failure) {
        String message =
                Objects.toString(failure.getMessage(), failure.getClass().getName());
        // The driver's position is in the SELECT that wraps the user's query, so it would mislead.
        String cause = message.split("\\n\\s*(?:Position:|LINE \\d)", 2)[0].strip();
        return Urls.withoutSecrets(cause, origin);
    }
}
