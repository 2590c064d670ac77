package dev.loadstar.backend.trino;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.support.Statements;
import io.trino.jdbc.TrinoConnection;
import io.trino.jdbc.TrinoDriver;
import java.net.URLDecoder;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DriverPropertyInfo;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A catalog on a cluster, which can be named without its secrets. The driver gets the parameters apart from the URL. */
final class TrinoUrl {
    static final String FORM = "jdbc:trino://HOST:PORT/CATALOG/SCHEMA?user=NAME";

    private static final String PREFIX = "jdbc:trino://";
    private static final Set<String> OWN = Set.of(Stage.FOLDER, Stage.LOCATION);
    private static final Pattern SECRET = Pattern.compile("(?i)password|accessToken|credentials");
    private static final Pattern PARTS = Pattern.compile(
            PREFIX + "(?<server>(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::\\d{1,5})?)/(?<catalog>[\\w-]+)"
                    + "(?:/(?<schema>[^/?;=@]+))?/?(?:\\?(?<query>.*))?",
            Pattern.DOTALL);

    private final String server;
    private final String catalog;
    private final Optional<String> schema;
    private final Map<String, String> parameters;
    private final Optional<Stage> stage;
    private volatile boolean checked;

    private TrinoUrl(String server, String catalog, Optional<String> schema, Map<String, String> parameters) {
        this.server = server;
        this.catalog = catalog;
        this.schema = schema;
        this.parameters = parameters;
        stage = Stage.of(parameters);
    }

    /** No message quotes the URL: in one that is malformed, nothing tells where the secrets are. */
    static TrinoUrl parse(String url) {
        Matcher parts = PARTS.matcher(url);
        if (!parts.matches()) {
            throw Fault.MODEL.failure(
                    "The URL is not one for the trino backend. Choose its engine with --backend, or write it as "
                            + FORM);
        }
        return new TrinoUrl(
                parts.group("server"),
                parts.group("catalog").toLowerCase(Locale.ROOT),
                Optional.ofNullable(parts.group("schema")),
                parameters(Objects.requireNonNullElse(parts.group("query"), "")));
    }

    private static Map<String, String> parameters(String query) {
        Set<String> known = new HashSet<>(OWN);
        for (DriverPropertyInfo property :
                new TrinoDriver().getPropertyInfo(PREFIX + "localhost:8080", new Properties())) {
            known.add(property.name);
        }
        Map<String, String> parameters = new HashMap<>();
        for (String parameter : query.split("&", -1)) {
            if (parameter.isEmpty()) {
                continue;
            }
            String[] sides = parameter.split("=", 2);
            int number = parameters.size() + 1;
            if (sides.length < 2 || !known.contains(sides[0]) || parameters.containsKey(sides[0])) {
                throw badParameter(number, "is unknown to Trino's driver, has no value, or is given twice");
            }
            try {
                // In a URL that is not a form, + stands for itself.
                parameters.put(sides[0], URLDecoder.decode(sides[1].replace("+", "%2B"), StandardCharsets.UTF_8));
            } catch (IllegalArgumentException quotesTheValue) {
                throw badParameter(number, "has a % without two hexadecimal digits after it");
            }
        }
        return parameters;
    }

    private static LoadstarException badParameter(int number, String cause) {
        return Fault.MODEL.failure("Parameter " + number + " of the trino backend's URL " + cause
                + ". Names heed letter case; in a value, write & as %26 and % as %25.");
    }

    /** Host, port and catalog. */
    String place() {
        return server + "/" + catalog;
    }

    String catalog() {
        return catalog;
    }

    Optional<String> schema() {
        return schema;
    }

    Optional<Stage> stage() {
        return stage;
    }

    /** A connection of the driver's, in UTC. The schema need not exist. */
    Connection open(String schemaName) throws SQLException {
        Properties properties = new Properties();
        properties.setProperty("source", "loadstar");
        // Otherwise a prepared statement costs two more queries, and its text must fit in an HTTP header.
        properties.setProperty("explicitPrepare", "false");
        properties.putAll(parameters);
        properties.keySet().removeAll(OWN);
        Connection opened;
        try {
            opened = Objects.requireNonNull(new TrinoDriver().connect(PREFIX + server, properties));
        } catch (SQLException | RuntimeException e) {
            throw Fault.MODEL.failure("Trino's driver refuses the URL of " + place() + ": " + reason(e));
        }
        return Statements.setUp(opened, connection -> {
            TrinoConnection session = connection.unwrap(TrinoConnection.class);
            session.setTimeZoneId("UTC");
            session.setLocale(Locale.US);
            session.setCatalog(catalog);
            session.setSchema(schemaName);
            if (!checked) {
                checkCatalog(connection);
                checked = true;
            }
        });
    }

    /** The driver does not reach the server before the first query. */
    private void checkCatalog(Connection connection) {
        List<String> connector;
        try {
            connector = Statements.texts(
                    connection, "select connector_name from system.metadata.catalogs where catalog_name = ?", catalog);
        } catch (SQLException e) {
            throw Refusals.unreachable("trino", "Trino at " + place(), reason(e), null);
        }
        if (!connector.equals(List.of("iceberg"))) {
            throw Fault.MODEL.failure("Trino at " + server + " shows this user no Iceberg catalog named '" + catalog
                    + "'. Name one in the URL; `select * from system.metadata.catalogs` lists them.");
        }
    }

    /** The driver quotes a value that it refuses, so its exception goes no further than this. */
    private String reason(Exception failure) {
        Throwable root = failure;
        while (root.getCause() != null) {
            root = root.getCause();
        }
        String reason = root instanceof UnknownHostException
                ? "The host is unknown."
                : Objects.requireNonNullElse(root.getMessage(), root.toString());
        for (Map.Entry<String, String> parameter : parameters.entrySet()) {
            if (SECRET.matcher(parameter.getKey()).find()) {
                // Extra credentials are a list of pairs, of which the driver may quote one part.
                for (String secret : parameter.getValue().split("[;:]", -1)) {
                    reason = secret.isEmpty() ? reason : reason.replace(secret, "***");
                }
            }
        }
        return reason;
    }
}
