package dev.loadstar.testkit;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Assumptions;

/** One throwaway PostgreSQL cluster for this JVM, started from the installed binaries and removed at exit. */
public final class PostgresServer {
    private static final String MISSING = "PostgreSQL is not installed: no initdb and pg_ctl in `pg_config --bindir`, "
            + "on the PATH or in /usr/lib/postgresql/*/bin";

    /** PostgreSQL refuses to run as root. */
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private static final String UNPRIVILEGED_USER = "nobody";

    private static @Nullable String url;
    private static boolean missing;

    private final Path binaries;
    private final Path home;

    private PostgresServer(Path binaries, Path home) {
        this.binaries = binaries;
        this.home = home;
    }

    /** The superuser's JDBC URL. Where there are no binaries the calling test is skipped, or fails if CI is set. */
    public static synchronized String url() {
        if (url != null) {
            return url;
        }
        try {
            Optional<Path> binaries = missing ? Optional.empty() : findBinaries();
            if (binaries.isEmpty()) {
                return skip();
            }
            url = new PostgresServer(binaries.get(), Files.createTempDirectory("loadstar-postgres-")).start();
            return url;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String skip() {
        if (System.getenv("CI") != null) {
            throw new AssertionError(MISSING);
        }
        if (!missing) {
            System.err.println("[WARNING] Skipping the PostgreSQL tests. " + MISSING);
            missing = true;
        }
        return Assumptions.abort(MISSING);
    }

    private static Optional<Path> findBinaries() throws IOException {
        List<Path> path = Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                .map(Path::of)
                .toList();
        List<Path> folders = new ArrayList<>();
        if (path.stream().anyMatch(folder -> Files.isExecutable(folder.resolve("pg_config")))) {
            Process config = new ProcessBuilder("pg_config", "--bindir").start();
            folders.add(Path.of(output(config).strip()));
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
        if (ROOT) {
            Files.setOwner(
                    home,
                    home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(UNPRIVILEGED_USER));
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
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
        int port;
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        String options = "-h 127.0.0.1 -p " + port + " -c unix_socket_directories= -c fsync=off";
        run("pg_ctl", "--wait", "--log=" + home.resolve("log"), "--options=" + options, "start");
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=postgres";
    }

    private void remove() {
        try {
            if (Files.exists(home.resolve("db/postmaster.pid"))) {
                run("pg_ctl", "--wait", "--mode=immediate", "stop");
            }
            try (Stream<Path> files = Files.walk(home)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void run(String program, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", UNPRIVILEGED_USER, "--") : List.of());
        command.add(binaries.resolve(program).toString());
        command.add("--pgdata=" + home.resolve("db"));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .start();
        String output = output(process);
        if (process.onExit().join().exitValue() != 0) {
            Path log = home.resolve("log");
            throw new IOException(program + " failed:\n" + output + (Files.exists(log) ? Files.readString(log) : ""));
        }
    }

    private static String output(Process process) throws IOException {
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }
}
