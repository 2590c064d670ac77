package dev.loadstar.url;

import dev.loadstar.url.Tls.Level;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Rewrites a PostgreSQL URL, in libpq's spelling or JDBC's, for the JDBC driver. */
public final class PostgresAddress {
    private static final String JDBC = "jdbc:postgresql:";
    private static final Pattern URI = Pattern.compile("(?i)postgres(?:ql)?(?:\\+\\w+)?://");
    private static final Set<String> DRIVERS_OWN = Set.of(
            "sslcert",
            "sslkey",
            "sslpassword",
            "sslpasswordcallback",
            "sslfactory",
            "sslfactoryarg",
            "sslhostnameverifier",
            "sslnegotiation",
            "sslresponsetimeout");

    private PostgresAddress() {}

    public static boolean takes(String url) {
        return url.startsWith(JDBC) || URI.matcher(url).lookingAt();
    }

    /**
     * The driver's URL, whose options hold the login.
     *
     * @throws dev.loadstar.failure.LoadstarException if it is malformed, or makes a demand that cannot be met
     */
    public static String jdbc(String url) {
        boolean isJdbc = url.startsWith(JDBC);
        UrlParts parts =
                isJdbc ? UrlParts.ofJdbc(url.substring(JDBC.length()), UrlParts::formDecoded) : UrlParts.ofUri(url);
        Tls tls = new Tls(parts.options(), DRIVERS_OWN);
        Map<String, String> options = new LinkedHashMap<>();
        tls.others().forEach(option -> translate(option, options, tls));
        if (!isJdbc && options.containsKey("schema")) {
            options.putIfAbsent("currentSchema", options.remove("schema"));
        }
        // To the driver ssl=false only withdraws a demand: it still uses TLS where the server offers it.
        boolean mayTurnOff = !isJdbc
                || parts.options().stream().anyMatch(option -> option.key().equals("sslmode"));
        tls.level(isJdbc ? Level.VERIFY_FULL : Level.REQUIRE)
                .filter(level -> level != Level.OFF || mayTurnOff)
                .ifPresent(level -> options.put("sslmode", level.sslMode()));
        tls.authority().ifPresent(file -> {
            if (file.equals(Tls.SYSTEM)) {
                options.put("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
            } else {
                options.put("sslrootcert", file);
            }
        });
        String query = options.entrySet().stream()
                .map(option -> encoded(option.getKey()) + "=" + encoded(option.getValue()))
                .collect(Collectors.joining("&"));
        return JDBC
                + (isJdbc ? parts.server() : "//" + parts.server().replace("+", "%2B"))
                + (query.isEmpty() ? "" : "?" + query);
    }

    private static void translate(Option option, Map<String, String> options, Tls tls) {
        switch (option.key()) {
            case "channelbinding" -> {
                options.put("channelBinding", option.word());
                if (option.word().equals("require")) {
                    tls.atLeast(Level.REQUIRE);
                }
            }
            case "sslnegotiation" -> {
                options.put("sslNegotiation", option.word());
                if (option.word().equals("direct")) {
                    tls.atLeast(Level.REQUIRE);
                }
            }
            case "sslcert", "sslkey", "sslpassword", "sslfactory" -> options.put(option.key(), option.value());
            case "gssencmode" -> options.put("gssEncMode", option.value());
            case "requireauth" -> options.put("requireAuth", option.value());
            case "applicationname" -> options.put("ApplicationName", option.value());
            case "keepalives" -> options.put("tcpKeepAlive", String.valueOf(option.isOn()));
            case "targetsessionattrs" -> options.put("targetServerType", serverType(option));
            case "loadbalancehosts" ->
                options.put("loadBalanceHosts", String.valueOf(option.word().matches("random|true")));
            default -> {
                if (option.name().equals("connect_timeout")) {
                    // libpq's limit covers the login too.
                    options.put("connectTimeout", String.valueOf(option.seconds()));
                    options.putIfAbsent("loginTimeout", String.valueOf(option.seconds()));
                } else {
                    options.put(option.name(), option.value());
                }
            }
        }
    }

    private static String serverType(Option option) {
        return switch (option.word()) {
            case "any" -> "any";
            case "readwrite", "primary" -> "primary";
            case "readonly", "standby" -> "secondary";
            case "preferstandby" -> "preferSecondary";
            default -> throw option.refusal("takes any, read-write, read-only, primary, standby or prefer-standby.");
        };
    }

    private static String encoded(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }
}
