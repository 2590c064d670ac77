package dev.loadstar.testkit.server;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** What a test needs beyond Java. Where that is missing the test is skipped with a notice, or fails if CI is set. */
public final class Installed {
    private static final Set<String> REPORTED = new HashSet<>();

    private Installed() {}

    /** The first of these programs that is installed. */
    public static Path program(String... names) {
        return Stream.of(names)
                .flatMap(name -> find(name).stream())
                .findFirst()
                .orElseThrow(() -> missing(names[0] + " is not installed: it is not on the PATH or in /usr/sbin"));
    }

    static Optional<Path> find(String program) {
        String path = System.getenv().getOrDefault("PATH", "");
        return Stream.concat(Stream.of(path.split(File.pathSeparator, -1)), Stream.of("/usr/sbin"))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
    }

    /** The exception that skips the calling test. */
    static synchronized RuntimeException missing(String missing) {
        if (System.getenv("CI") != null) {
            throw new AssertionError(missing);
        }
        if (REPORTED.add(missing)) {
            System.err.println("[WARNING] Skipping tests. " + missing);
        }
        return new TestAbortedException(missing);
    }
}
