package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.testkit.server.MariaDbServer;
import dev.loadstar.testkit.server.PostgresServer;
import dev.loadstar.testkit.server.ProvidedServer;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** URLs as hosts give them out, and their demands for TLS, on real servers. */
class ServerUrlTest {
    private static final String PASSWORD = "hush@/:?&+%;db=hush";
    private static final String ENCODED = "hush%40%2F:%3F&+%25;db=hush";
    private static final List<String> DEMANDS = List.of(
            "sslmode=require",
            "sslMode=VERIFY_IDENTITY",
            "ssl-mode=REQUIRED",
            "ssl_mode=verify_ca",
            "useSSL=true",
            "requireSSL=true",
            "verifyServerCertificate=true",
            "ssl=true",
            "sslaccept=strict",
            "tls=skip-verify",
            "ssl-ca=ca.pem",
            "sslrootcert=system");

    @TempDir
    Path folder;

    private final String name = "u" + UUID.randomUUID().toString().substring(0, 8);

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mysql"})
    void aHostsUrlServesInitASourceAndABackend(String backend) throws IOException, SQLException {
        String admin = admin(backend);
        if (backend.equals("postgres")) {
            execute(
                    admin,
                    "create user " + name + " password '" + PASSWORD + "'",
                    "create database " + name + " owner " + name);
            execute(
                    admin.replace("/postgres?user=postgres", "/" + name + "?user=" + name),
                    "create table orders as select 7 as id");
        } else {
            execute(
                    admin,
                    "create user " + name + "@'127.0.0.1' identified by '" + PASSWORD + "'",
                    "grant all on *.* to " + name + "@'127.0.0.1'",
                    "create database " + name,
                    "create table " + name + ".orders as select 7 as id");
        }
        String url = backend + "://" + name + ":" + ENCODED + "@" + host(admin) + "/" + name + "?connect_timeout=9";
        Outcome drafted =
                Outcome.of("init", folder.resolve("shop"), "--from", url).succeeded();
        assertThat(drafted.out() + drafted.err() + Files.readString(folder.resolve("shop/loadstar.yaml")))
                .contains("orders")
                .doesNotContain("hush");

        model("select id from orders");
        Outcome built = build(url, "--backend", backend, "--url", url, "--schema", name + "_star")
                .succeeded();
        assertThat(built.out() + built.err()).doesNotContain("hush");
        build(url).succeeded();
        assertThat(Files.readString(folder.resolve("warehouse.sqlite"), StandardCharsets.ISO_8859_1))
                .doesNotContain("hush");
        assertThat(build(url.replace("//u", "//x")).failed(3, "cannot connect").err())
                .doesNotContain("hush");
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "mysql"})
    void aServerWithoutTlsIsRefusedUnderEveryDemand(String backend) throws IOException {
        model("select 1 as id");
        String jdbc = admin(backend);
        String uri = jdbc.substring("jdbc:".length());
        String reason = backend.equals("postgres") ? "does not support SSL" : "demands TLS";
        for (String demand : DEMANDS) {
            build(uri + "&" + demand).failed(3, "Source 'orders'", reason);
            Outcome.of("runs", folder, "--backend", backend, "--url", jdbc + "&" + demand, "--schema", name)
                    .failed(3, reason);
        }
    }

    /** Each user is new, so that the server's cache of logins is cold. */
    @Test
    @Tag("servers")
    void mysqlTakesAFirstLoginOverTls() throws IOException, SQLException {
        String admin = ProvidedServer.MYSQL.url().replace("jdbc:mysql:", "jdbc:mariadb:") + "&sslMode=trust";
        String reader = name + "@'127.0.0.1'";
        String owner = name + "w@'127.0.0.1'";
        execute(
                admin,
                "create user " + reader + " identified by '" + PASSWORD + "', " + owner + " identified by 'hush'",
                "alter user " + owner + " require ssl",
                "grant all on *.* to " + reader + ", " + owner);
        try {
            model(
                    "select variable_value as id from performance_schema.session_status where variable_name = 'Ssl_cipher'");
            String url = "mysql://" + name + ":" + ENCODED + "@" + host(admin);
            build(url + "?ssl-mode=DISABLED").failed(3, "serverRsaPublicKeyFile");
            build(url + "?ssl-mode=VERIFY_CA").failed(3, "not trusted");
            build(url).succeeded();
            assertThat(Files.readString(folder.resolve("warehouse.sqlite"), StandardCharsets.ISO_8859_1))
                    .as("the session's cipher")
                    .contains("TLS_AES");
            build(url + "?ssl-mode=VERIFY_CA").failed(3, "not trusted");
            build(url + "?ssl-mode=REQUIRED").succeeded();
            String documented = "jdbc:mysql://" + host(admin) + "/" + name + "?user=" + name + "w&password=hush";
            Outcome.of("runs", folder, "--backend", "mysql", "--url", documented)
                    .failed(2, "build");
        } finally {
            execute(admin, "drop user " + reader + ", " + owner);
        }
    }

    private void model(String query) throws IOException {
        Files.writeString(folder.resolve("loadstar.yaml"), """
                name: shop
                sources:
                  orders: {jdbc: {url: "${env:SHOP}", query: "%s"}}
                facts:
                  sale: {grain: an order, from: orders, columns: [id]}
                """.formatted(query));
    }

    private Outcome build(String source, String... options) {
        return Outcome.run(
                false,
                Map.of("SHOP", source),
                Stream.concat(Stream.of("build", folder), Stream.of(options)).toArray());
    }

    private static String admin(String backend) {
        return backend.equals("postgres") ? PostgresServer.url() : MariaDbServer.url();
    }

    private static String host(String jdbc) {
        return URI.create(jdbc.substring("jdbc:".length())).getAuthority();
    }

    private static void execute(String url, String... statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"hush hush", "hush/hush", "12?hush=hush"})
    void aPasswordThatIsNotEncodedIsRefusedUnseen(String password) throws IOException {
        model("select 1 as id");
        Path model = folder.resolve("loadstar.yaml");
        Files.writeString(
                model, Files.readString(model).replace("${env:SHOP}", "postgres://me:" + password + "@127.0.0.1/db"));
        assertThat(Outcome.of("validate", folder).failed(2, "Percent-encode").err())
                .doesNotContain("hush", "me:");
    }
}
