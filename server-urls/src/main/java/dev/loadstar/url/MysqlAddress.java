package dev.loadstar.url;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.url.Tls.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A MySQL or MariaDB URL, in any client's spelling, as MariaDB's driver wants it. */
public final class MysqlAddress {
    private static final Pattern JDBC = Pattern.compile("jdbc:(?:mysql|mariadb):");
    private static final Pattern URI = Pattern.compile("(?i)(?:mysql2?|mariadb)(?:\\+\\w+)?://");
    private static final Pattern TLS_OF_ONE_HOST = Pattern.compile("(?i)[(,][\\w\\s-]*(?:ssl|tls|cert)[\\w\\s-]*=");
    private static final Set<String> DRIVERS_OWN = Set.of(
            "enabledsslciphersuites",
            "enabledsslprotocolsuites",
            "enabledtlsprotocols",
            "tlsversions",
            "tlsversion",
            "tlssockettype",
            "clientcertificatekeystoreurl",
            "clientcertificatekeystorepassword",
            "clientcertificatekeystoretype",
            "trustcertificatekeystoreurl",
            "trustcertificatekeystorepassword",
            "trustcertificatekeystoretype");

    /** Connects through the driver. */
    public interface Connector {
        Connection connect(String url, Properties options) throws SQLException;
    }

    private final String url;

    /** The driver ignores the case of their names. */
    private final Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private final Level level;

    private MysqlAddress(String server, List<Option> given) {
        url = "jdbc:mariadb:" + server;
        Tls tls = new Tls(given, DRIVERS_OWN);
        tls.others().forEach(option -> translate(option, tls));
        tls.authority().filter(file -> !file.equals(Tls.SYSTEM)).ifPresent(file -> options.put("serverSslCert", file));
        boolean local = options.containsKey("localSocket") || options.containsKey("pipe");
        level = tls.level(Level.VERIFY_FULL).orElse(local ? Level.OFF : Level.PREFER);
    }

    public static boolean takes(String url) {
        return JDBC.matcher(url).lookingAt() || URI.matcher(url).lookingAt();
    }

    /** Refuses a URL that is malformed, or makes a demand that cannot be met. */
    public static MysqlAddress parse(String url) {
        Matcher jdbc = JDBC.matcher(url);
        if (jdbc.lookingAt()) {
            // This driver decodes nothing.
            UrlParts parts = UrlParts.ofJdbc(url.substring(jdbc.end()), UnaryOperator.identity());
            if (TLS_OF_ONE_HOST.matcher(parts.server()).find()) {
                throw Fault.MODEL.failure(
                        "The URL sets TLS for a single host. Write `sslMode` after the `?`, for all.");
            }
            return new MysqlAddress(parts.server(), parts.options());
        }
        UrlParts parts = UrlParts.ofUri(url);
        String server = UrlParts.decoded(parts.server());
        if (server.contains("?")) {
            throw UrlParts.malformed();
        }
        return new MysqlAddress("//" + server, withPrismasAuthority(parts.options()));
    }

    /** To Prisma, whose URLs PlanetScale gives out, sslcert names the authority. */
    private static List<Option> withPrismasAuthority(List<Option> options) {
        return Lists.map(
                options, option -> option.name().equals("sslcert") ? new Option("ssl-ca", option.value()) : option);
    }

    private void translate(Option option, Tls tls) {
        switch (option.key()) {
            case "enabledtlsprotocols", "tlsversions", "tlsversion" ->
                options.put("enabledSslProtocolSuites", option.value());
            case "getserverpublickey" -> options.put("allowPublicKeyRetrieval", String.valueOf(option.isOn()));
            case "truststore", "trustcertificatekeystoreurl" -> {
                tls.atLeast(Level.VERIFY_CA);
                options.put("trustStore", option.value());
            }
            case "keystore", "clientcertificatekeystoreurl" -> {
                tls.atLeast(Level.REQUIRE);
                options.put("keyStore", option.value());
            }
            default -> {
                if (option.name().matches("connect[-_]timeout")) {
                    options.put("connectTimeout", String.valueOf(option.seconds() * 1000));
                } else {
                    options.put(option.name(), option.value());
                }
            }
        }
    }

    /** The hosts and the database, with no option and so no secret. */
    public String url() {
        return url;
    }

    /** The URL's options, which win over some defaults. */
    public Properties options(Properties defaults) {
        return options(defaults, level);
    }

    private Properties options(Properties defaults, Level at) {
        Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        defaults.stringPropertyNames().forEach(name -> all.put(name, defaults.getProperty(name)));
        all.putAll(options);
        all.put("sslMode", at == Level.PREFER || at == Level.REQUIRE ? "trust" : at.sslMode());
        if (at == Level.PREFER) {
            // With a list of hosts the driver would try TLS 120 times before it told that there is none.
            all.putIfAbsent("retriesAllDown", String.valueOf(url.split(",", -1).length));
        }
        Properties properties = new Properties();
        properties.putAll(all);
        return properties;
    }

    /**
     * Unless the URL says otherwise it uses TLS where the server offers it, as MySQL's own client does. The driver has no
     * such mode, and without TLS it cannot log in under caching_sha2_password until the server has cached the user.
     */
    public Connection connect(Properties defaults, Connector dial) throws SQLException {
        try {
            return dial.connect(url, options(defaults, level));
        } catch (SQLException e) {
            if (level != Level.PREFER || !says(e, "ssl not enabled in the server")) {
                throw explained(e);
            }
        }
        try {
            return dial.connect(url, options(defaults, Level.OFF));
        } catch (SQLException e) {
            throw explained(e);
        }
    }

    private static SQLException explained(SQLException failure) {
        String advice;
        if (says(failure, "ssl not enabled in the server")) {
            advice = "The URL demands TLS, which the server does not offer. Turn it on there.";
        } else if (says(failure, "RSA public key is not available")) {
            advice = "Without TLS this login needs the server's public key. Use TLS, or name the key's file in the"
                    + " URL's `serverRsaPublicKeyFile`.";
        } else if (says(failure, "self signed") || says(failure, "not explicitly passed") || says(failure, "PKIX")) {
            advice = "The server's certificate is not trusted. Name its authority's file in the URL's `ssl-ca`.";
        } else {
            return failure;
        }
        return new SQLException(
                failure.getMessage() + "\n" + advice, failure.getSQLState(), failure.getErrorCode(), failure);
    }

    /** The driver gives these failures no code of their own. */
    private static boolean says(Throwable failure, String words) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (String.valueOf(cause.getMessage()).toLowerCase(Locale.ROOT).contains(words.toLowerCase(Locale.ROOT))) {
                return true;
            }
        }
        return false;
    }
}
