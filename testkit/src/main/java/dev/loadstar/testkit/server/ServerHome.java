package dev.loadstar.testkit.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/** The temporary folder of a throwaway server, and what starting any such server takes. */
public final class ServerHome {
    /** Servers refuse to run as root. */
    private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

    private static final String UNPRIVILEGED_USER = "nobody";
    static final Duration POLL = Duration.ofMillis(50);

    /** Stops a server, which may have failed to start. */
    interface Stop {
        void stop() throws IOException;
    }

    private final Path folder;

    public ServerHome(String server) throws IOException {
        folder = Files.createTempDirectory("loadstar-" + server + "-");
        if (ROOT) {
            Files.setOwner(
                    folder,
                    folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(UNPRIVILEGED_USER));
        }
    }

    public static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    static String output(Process process) throws IOException {
        return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    public Path resolve(String name) {
        return folder.resolve(name);
    }

    /** What the server wrote to the file {@code log}. */
    private String log() throws IOException {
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
    private ProcessBuilder command(Path program, List<String> arguments) {
        List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", UNPRIVILEGED_USER, "--") : List.of());
        command.add(program.toString());
        command.addAll(arguments);
        return new ProcessBuilder(command).directory(folder.toFile()).redirectErrorStream(true);
    }

    /** Runs a program to its end, and returns what it printed. */
    String run(Path program, List<String> arguments) throws IOException {
        Process process = command(program, arguments).start();
        String output = output(process);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(program + " failed:\n" + output + log());
        }
        return output;
    }

    /** Starts a server that lives as long as this JVM, and waits until it logs a phrase. */
    public void launch(Path program, List<String> arguments, String ready) throws IOException {
        Process server = command(program, arguments)
                .redirectOutput(resolve("log").toFile())
                .start();
        removeAtExit(() -> {
            // Under runuser the server is a child, and runuser ends when it does.
            server.children().findFirst().orElse(server.toHandle()).destroyForcibly();
            server.onExit().join();
        });
        while (!log().contains(ready)) {
            if (!server.isAlive()) {
                throw new IOException(program + " failed:\n" + log());
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }
}
