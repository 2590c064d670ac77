package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.testkit.server.Installed;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** The packaged command as a process, followed by its progress lines. Its temporary folder is in its working folder. */
final class RunningCommand implements AutoCloseable {
    private static final int MINUTES_UNTIL_HUNG = 4;

    /** A line of standard error, and when it came. */
    record Line(String text, long nanos) {
        String step() {
            return text.replaceFirst(": [^:]*$", "");
        }
    }

    private final Process process;
    private final BufferedReader errors;
    private final Path temporary;
    private final List<Line> lines = new ArrayList<>();

    RunningCommand(Path folder, List<String> arguments) throws IOException {
        this(Shell.installed(), folder, arguments);
    }

    RunningCommand(Path distribution, Path folder, List<String> arguments) throws IOException {
        temporary = Files.createTempDirectory(folder, "tmp");
        // A process that was started in the background ignores SIGINT, and so would its children.
        List<String> command = new ArrayList<>(List.of("env", "--default-signal=INT", distribution + "/bin/loadstar"));
        command.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment()
                .keySet()
                .removeIf(name -> name.startsWith("LOADSTAR_") || name.matches(".*JAVA_(TOOL_)?OPTIONS"));
        builder.environment().put("TMPDIR", temporary.toString());
        process = builder.start();
        errors = process.errorReader(StandardCharsets.UTF_8);
        CompletableFuture.delayedExecutor(MINUTES_UNTIL_HUNG, TimeUnit.MINUTES).execute(this::kill);
    }

    /** Returns once a step has finished. */
    void await(String step) throws IOException {
        while (lines.stream().noneMatch(line -> line.step().equals(step))) {
            assertThat(read()).as("the step '%s' among %s", step, lines).isTrue();
        }
    }

    /** Returns once it has printed a phrase. */
    void awaitLine(String phrase) throws IOException {
        while (lines.stream().noneMatch(line -> line.text().contains(phrase))) {
            assertThat(read()).as("'%s' among %s", phrase, lines).isTrue();
        }
    }

    private boolean read() throws IOException {
        String text = errors.readLine();
        return text != null && lines.add(new Line(text, System.nanoTime()));
    }

    /** SIGKILL. Through the handle, it leaves the last lines to be read. */
    void kill() {
        process.toHandle().destroyForcibly();
    }

    void signal(String name) throws IOException {
        run("sh", "-c", "kill -" + name + " " + process.pid());
    }

    /** As {@code ulimit -f}, but from now on: by then the engine's library is unpacked. */
    void limitFiles(long bytes) throws IOException {
        run(Installed.program("prlimit").toString(), "--pid", Long.toString(process.pid()), "--fsize=" + bytes);
    }

    private static void run(String... command) throws IOException {
        assertThat(new ProcessBuilder(command).start().onExit().join().exitValue())
                .as(String.join(" ", command))
                .isZero();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    Outcome end() throws IOException {
        boolean more = true;
        while (more) {
            more = read();
        }
        return new Outcome(
                process.onExit().join().exitValue(),
                "",
                String.join("\n", lines.stream().map(Line::text).toList()));
    }

    /** The steps that have finished. */
    List<Line> steps() {
        return lines.stream()
                .filter(line -> line.text().matches(".*: \\d+\\.\\d\\d s"))
                .toList();
    }

    /** Signals it, and sees that it stops in good order. */
    void interrupt(String signal, int exit) throws IOException {
        signal(signal);
        assertThat(end().failed(exit, "Interrupted").err().lines().filter(line -> line.startsWith("error")))
                .containsExactly("error: Interrupted. The star is as it was.");
        try (Stream<Path> left = Files.list(temporary)) {
            assertThat(left).as("temporary files").isEmpty();
        }
    }

    /** Also removes the engine's library, which a killed process leaves. */
    @Override
    public void close() throws IOException {
        kill();
        process.onExit().join();
        errors.close();
        // A build leaves such a file to tell the next one on its machine, which has the same temporary folder, that it
        // is dead.
        try (DirectoryStream<Path> signs = Files.newDirectoryStream(temporary, "loadstar-*.lock")) {
            for (Path sign : signs) {
                Files.move(sign, Path.of(System.getProperty("java.io.tmpdir")).resolve(sign.getFileName()));
            }
        }
        run("rm", "-rf", temporary.toString());
    }
}
