package dev.loadstar.testkit;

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

    private final Path binaries;
    private final ServerHome home;

    private PostgresServer(Path binaries, ServerHome home) {
        this.binaries = binaries;
        this.home = home;
    }

    /** The superuser's JDBC URL. Where there are no binaries the calling test is skipped, or fails if CI is set. */
    public static synchronized String url() {
        if (url != null) {
            return url;
        }
        try {
            Optional<Path> binaries = findBinaries();
            if (binaries.isEmpty()) {
                return ServerHome.skip(MISSING);
            }
            url = new PostgresServer(binaries.get(), new ServerHome("postgres")).start();
            return url;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Optional<Path> findBinaries() throws IOException {
        List<Path> path = ServerHome.path();
        List<Path> folders = new ArrayList<>();
        if (path.stream().anyMatch(folder -> Files.isExecutable(folder.resolve("pg_config")))) {
            Process config = new ProcessBuilder("pg_config", "--bindir").start();
            folders.add(Path.of(ServerHome.output(config).strip()));
        }
        folders.addAll(path);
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

    private String start() throws IOException {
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
                "--no-sync");
        // A role named reader needs its password, for the tests of logging in.
        Files.writeString(
                home.resolve("db/pg_hba.conf"),
                "host all reader 127.0.0.1/32 scram-sha-256\nhost all all 127.0.0.1/32 trust\n");
        int port = ServerHome.freePort();
        String options = "-h 127.0.0.1 -p " + port + " -c unix_socket_directories= -c fsync=off";
        run("pg_ctl", "--wait", "--log=" + home.resolve("log"), "--options=" + options, "start");
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres";
    }

    private void stop() throws IOException {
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
