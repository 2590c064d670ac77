package dev.loadstar.testkit.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One throwaway MariaDB server for this JVM, started from the installed binaries and removed at exit. */
public final class MariaDbServer {
    private static @Nullable String url;

    private MariaDbServer() {}

    /** The superuser's JDBC URL. Where there are no binaries the calling test is skipped, or fails if CI is set. */
    public static synchronized String url() {
        if (url == null) {

            try {
                url = start(Installed.program("mariadb-install-db"), Installed.program("mariadbd"));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return url;
    }

    private static String start(Path installer, Path program) throws IOException {
        ServerHome home = new ServerHome("mariadb");
        String data = "--datadir=" + home.resolve("db");
        // A server that starts deletes the temporary tables that it finds there, another server's too.
        String temporary = "--tmpdir=" + home.resolve("");
        home.run(
                installer,
                List.of(
                        "--no-defaults",
                        data,
                        temporary,
                        "--skip-test-db",
                        "--auth-root-authentication-method=normal"));
        int port = ServerHome.freePort();
        // A zone other than UTC shows up any timestamp that leans on the default.
        List<String> options = List.of(
                "--no-defaults",
                data,
                temporary,
                "--socket=" + home.resolve("socket"),
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--character-set-server=utf8mb4",
                "--default-time-zone=+05:30",
                "--innodb-buffer-pool-size=1G",
                // Nothing here need survive a crash, and a table without a file of its own is quick to make.
                "--innodb-flush-log-at-trx-commit=0",
                "--innodb-flush-method=nosync",
                "--innodb-doublewrite=0",
                "--innodb-file-per-table=0",
                "--debug-no-sync");
        home.launch(program, options, "ready for connections");
        return "jdbc:mariadb://127.0.0.1:" + port + "/mysql?user=root";
    }
}
