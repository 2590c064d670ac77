package dev.loadstar.testkit.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One throwaway PostgreSQL cluster for this JVM, started from the installed binaries and removed at exit. */
public final class PostgresServer {
    private static final String MISSING = "PostgreSQL is not installed: no initdb and pg_ctl in `pg_config --bindir`, "
            + "on the PATH or in /usr/lib/postgresql/*/bin";

    private static @Nullable String url;

    private final Path binaries = findBinaries().orElseThrow(() -> Installed.missing(MISSING));
    private final ServerHome home = new ServerHome("postgres");
    private final int port = ServerHome.freePort();

    private PostgresServer() throws IOException {}

    /** The superuser's JDBC URL. Where there are no binaries the calling test is skipped, or fails if CI is set. */
    public static synchronized String url() {
        if (url == null) {
            url = launch("16").address();
        }
        return url;
    }

    /** Another cluster, for a test that stops it or fills its disk. Its log's files are small enough for {@link #start(long)}. */
    public static PostgresServer own() {
        return launch("1");
    }

    private static PostgresServer launch(String segmentMegabytes) {
        try {
            PostgresServer server = new PostgresServer();
            server.create(segmentMegabytes);
            server.start();
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The definitions in a database, as {@code pg_dump} writes them for a subscriber. */
    public String definitions(String database) throws IOException {
        String dump = home.run(
                binaries.resolve("pg_dump"),
                List.of(
                        "--schema-only",
                        "--no-publications",
                        "postgresql://postgres@127.0.0.1:" + port + "/" + database));
        // Lines that start with a backslash are for psql.
        return dump.replaceAll("(?m)^\\\\.*", "");
    }

    public int port() {
        return port;
    }

    /** The superuser's JDBC URL. */
    public String address() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres";
    }

    private static Optional<Path> findBinaries() throws IOException {

        List<Path> folders = new ArrayList<>();
        if (Installed.find("pg_config").isPresent()) {
            Process config = new ProcessBuilder("pg_config", "--bindir").start();
            folders.add(Path.of(ServerHome.output(config).strip()));
        }
        Installed.find("initdb").map(Path::getParent).ifPresent(folders::add);
        Path debian = Path.of("/usr/lib/postgresql");
        if (Files.isDirectory(debian)) {
            try (Stream<Path> versions = Files.list(debian)) {
                versions.sorted(Comparator.reverseOrder()).forEach(version -> folders.add(version.resolve("bin")));
            }
        }
        return folders.stream()
                .filter(folder ->
                        Files.isExecutable(folder.resolve("initdb")) && Files.isExecutable(folder.resolve("pg_ctl")))
                .findFirst();
    }

    private void create(String segmentMegabytes) throws IOException {
        home.removeAtExit(this::stop);
        // A linguistic collation, as most servers have, shows up any ordering that leans on the default.
        run(
                "initdb",
                "--auth=trust",
                "--username=postgres",
                "--encoding=UTF8",
                "--locale=C.UTF-8",
                "--locale-provider=icu",
                "--icu-locale=en-US",
                "--wal-segsize=" + segmentMegabytes,
                "--no-sync");
        // A role named reader needs its password, for the tests of logging in.
        Files.writeString(
                home.resolve("db/pg_hba.conf"),
                "host all reader 127.0.0.1/32 scram-sha-256\nhost all,replication all 127.0.0.1/32 trust\n");
    }

    public void start() throws IOException {
        start("unlimited");
    }

    /** Starts it with a limit on the size of each of its files, of 1,024 KiB or more. */
    public void start(long kibibytes) throws IOException {
        start(Long.toString(kibibytes * 2));
    }

    private void start(String blocks) throws IOException {
        home.run(
                Path.of("/bin/sh"),
                List.of(
                        "-c",
                        "ulimit -S -f " + blocks + "; exec \"$@\"",
                        "sh",
                        binaries.resolve("pg_ctl").toString(),
                        "--pgdata=" + home.resolve("db"),
                        "--wait",
                        "--log=" + home.resolve("log"),
                        "--options=-h 127.0.0.1 -p " + port
                                + " -c unix_socket_directories= -c fsync=off -c wal_level=logical",
                        "start"));
    }

    /** Stops it as a crash would, so that the next start recovers from the log. */
    public void stop() throws IOException {
        if (Files.exists(home.resolve("db/postmaster.pid"))) {
            run("pg_ctl", "--wait", "--mode=immediate", "stop");
        }
    }

    private void run(String program, String... arguments) throws IOException {
        home.run(
                binaries.resolve(program),
                Stream.concat(Stream.of("--pgdata=" + home.resolve("db")), Stream.of(arguments))
                        .toList());
    }
}
