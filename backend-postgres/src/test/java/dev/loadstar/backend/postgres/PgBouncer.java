package dev.loadstar.backend.postgres;

import dev.loadstar.testkit.server.Installed;
import dev.loadstar.testkit.server.PostgresServer;
import dev.loadstar.testkit.server.ServerHome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A throwaway PgBouncer in front of the tests' PostgreSQL, with a pool for each mode. */
final class PgBouncer {

    private static int port;

    private PgBouncer() {}

    /**
     * The JDBC URL of the pool in {@code session}, {@code transaction} or {@code statement} mode. With {@code _of_one}
     * after the mode, the pool has one connection.
     */
    static synchronized String url(String mode) {
        try {
            if (port == 0) {
                port = start(URI.create(PostgresServer.url().substring("jdbc:".length()))
                        .getPort());
            }
            return "jdbc:postgresql://127.0.0.1:" + port + "/" + mode + "?user=postgres";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int start(int server) throws IOException {
        Path program = Installed.program("pgbouncer");
        ServerHome home = new ServerHome("pgbouncer");
        int free = ServerHome.freePort();
        String pools = Stream.of("session", "transaction", "statement")
                .map(mode -> "%1$s = %2$s%1$s\n%1$s_of_one = %2$s%1$s pool_size=1\n"
                        .formatted(mode, "host=127.0.0.1 port=" + server + " dbname=postgres user=postgres pool_mode="))
                .collect(Collectors.joining());
        Files.writeString(home.resolve("pgbouncer.ini"), "[databases]\n" + pools + """
                [pgbouncer]
                listen_addr = 127.0.0.1
                unix_socket_dir =
                auth_type = any
                ignore_startup_parameters = extra_float_digits
                listen_port =\s""" + free + "\n");
        home.launch(program, List.of("pgbouncer.ini"), "process up");
        return free;
    }
}
