package dev.loadstar.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.testkit.server.PostgresServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** A copy of a project in a test's folder, with a warehouse of its own on one backend. */
record Project(Path folder, List<String> target) {
    /** The checkout: Maven runs a module's tests in the module's folder. */
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    static Project copy(String example, Path folder, String backend) throws IOException {
        return copy(ROOT.resolve("examples").resolve(example), folder, backend);
    }

    /** A small project that stays as it is while the examples grow. */
    static Project cafe(Path folder, String backend) throws IOException {
        return frozen("cafe", folder, backend);
    }

    static Project frozen(String name, Path folder, String backend) throws IOException {
        return copy(ROOT.resolve("cli/src/test/resources/projects").resolve(name), folder, backend);
    }

    private static Project copy(Path original, Path folder, String backend) throws IOException {
        try (Stream<Path> files = Files.walk(original)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path name = original.relativize(file);
                // Whoever tried the example left a warehouse and a cache there.
                if (!name.toString().startsWith("warehouse.") && !name.startsWith(".loadstar")) {
                    Files.createDirectories(folder.resolve(name).getParent());
                    Files.copy(file, folder.resolve(name));
                }
            }
        }
        List<String> target = new ArrayList<>(List.of("--backend", backend));
        if (backend.equals("postgres")) {
            String schema = "cli_" + UUID.randomUUID().toString().replace("-", "");
            target.addAll(List.of("--url", PostgresServer.url(), "--schema", schema));
        }
        return new Project(folder, target);
    }

    Outcome run(String command, String... arguments) {
        return Outcome.of(Stream.of(List.of(command, folder.toString()), List.of(arguments), target)
                .flatMap(List::stream)
                .toArray());
    }

    /** The rows as CSV, without the header. */
    List<String> rows(String query) {
        return run("sql", query, "--format", "csv")
                .succeeded()
                .out()
                .lines()
                .skip(1)
                .toList();
    }

    /** A saved query's rows as CSV, without the header. */
    List<String> answer(String name, String... options) {
        String[] arguments = Stream.concat(Stream.of(name, "--format", "csv"), Stream.of(options))
                .toArray(String[]::new);
        return run("query", arguments).succeeded().out().lines().skip(1).toList();
    }

    void edit(String file, String before, String after) throws IOException {
        String text = Files.readString(folder.resolve(file));
        assertThat(text).contains(before);
        Files.writeString(folder.resolve(file), text.replace(before, after));
    }
}
