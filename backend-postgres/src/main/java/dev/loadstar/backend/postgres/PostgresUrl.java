package dev.loadstar.backend.postgres;

import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.url.PostgresAddress;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.postgresql.Driver;
import org.postgresql.PGProperty;

/** A server's database, which can be named without its secrets. */
final class PostgresUrl {
    static final String FORM =
            "postgres://HOST:PORT/DATABASE, with USER:PASSWORD@ before the host, or as jdbc:postgresql://HOST:PORT/DATABASE, with user and password as query parameters";

    private static final int FETCHED_ROWS = 5000;

    /** The driver logs a URL that it cannot parse, password and all. Held here, as loggers are weakly referenced. */
    private static final Logger DRIVER_LOG = Logger.getLogger("org.postgresql");

    private final String url;
    private final String place;

    private PostgresUrl(String url, String place) {
        this.url = url;
        this.place = place;
    }

    static PostgresUrl parse(String given) {
        if (!PostgresAddress.takes(given)) {
            throw Refusals.otherUrl("postgres", FORM);
        }
        String url = PostgresAddress.jdbc(given);
        if (DRIVER_LOG.getLevel() == null) {
            DRIVER_LOG.setLevel(Level.OFF);
        }
        Properties parts = Driver.parseURL(url, null);
        if (parts == null || parts.getProperty("PGHOST").contains("@")) {
            throw Refusals.otherUrl("postgres", FORM);
        }
        return new PostgresUrl(
                url,
                parts.getProperty("PGHOST") + ":" + parts.getProperty("PGPORT") + "/"
                        + parts.getProperty("PGDBNAME", ""));
    }

    /** Host, port and database. */
    String place() {
        return place;
    }

    /** The URL's own parameters win over these defaults. */
    Connection open() {
        Properties defaults = new Properties();
        PGProperty.APPLICATION_NAME.set(defaults, "loadstar");
        // The driver then sends that name with the login, and not in a statement that would wait for a full pool.
        PGProperty.ASSUME_MIN_SERVER_VERSION.set(defaults, "9.0");
        PGProperty.CONNECT_TIMEOUT.set(defaults, 5);
        PGProperty.LOGIN_TIMEOUT.set(defaults, 10);
        PGProperty.TCP_KEEP_ALIVE.set(defaults, true);
        PGProperty.DEFAULT_ROW_FETCH_SIZE.set(defaults, FETCHED_ROWS);
        try {
            return Objects.requireNonNull(new Driver().connect(url, defaults));
        } catch (SQLException e) {
            String reason = e.getCause() instanceof UnknownHostException
                    ? "The host is unknown."
                    : String.valueOf(e.getMessage());
            throw Refusals.unreachable("postgres", "PostgreSQL at " + place, reason, e);
        }
    }
}
