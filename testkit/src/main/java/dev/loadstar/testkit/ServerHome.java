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
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;

/** The temporary folder of a throwaway server, and what starting any such server takes. */
final class ServerHome {
    /** Servers refuse to run as root. */
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private static final String UNPRIVILEGED_USER = "nobody";
    private static final Set<String> REPORTED = new HashSet<>();

    /** Stops a server, which may have failed to start. */
    interface Stop {
        void stop() throws IOException;
    }

    private final Path folder;

    ServerHome(String server) throws IOException {
        folder = Files.createTempDirectory("loadstar-" + server + "-");
        if (ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(UNPRIVILEGED_USER));
        }
    }

    /** Skips the calling test for want of a server, or fails it if CI is set. */
    static synchronized String skip(String missing) {
        if (System.getenv("CI") != null) {
            throw new AssertionError(missing);
        }
        if (REPORTED.add(missing)) {
            System.err.println("[WARNING] Skipping tests. " + missing);
        }
        return Assumptions.abort(missing);
    }

    /** The URL of a server that scripts/with-servers has started around this JVM. */
    static String provided(String server) {
        String variable = "LOADSTAR_" + server.toUpperCase(Locale.ROOT) + "_URL";
        String url = System.getenv(variable);
        return url != null
                ? url
                : skip(variable + " is not set: run Maven under `scripts/with-servers " + server + " --`");
    }

    /** The folders of the PATH. */
    static List<Path> path() {
        return Pattern.compile(File.pathSeparator)
                .splitAsStream(System.getenv().getOrDefault("PATH", ""))
                .map(Path::of)
                .toList();
    }

    static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    static String output(Process process) throws IOException {
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    Path resolve(String name) {
        return folder.resolve(name);
    }

    /** What the server wrote to the file {@code log}. */
    String log() throws IOException {
        return Files.exists(resolve("log")) ? Files.readString(resolve("log")) : "";
    }

    void removeAtExit(Stop server) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(server)));
    }

    private void remove(Stop server) {
        try {
            server.stop();
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A program that is to run in this folder, as its owner. */
    ProcessBuilder command(Path program, List<String> arguments) {
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", UNPRIVILEGED_USER, "--") : List.of());
        command.add(program.toString());
        command.addAll(arguments);
        return new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    }

    void run(Path program, List<String> arguments) throws IOException {
        Process process = command(program, arguments).start();
        String output = output(process);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + " failed:\n" + output + log());
        }
    }
}
