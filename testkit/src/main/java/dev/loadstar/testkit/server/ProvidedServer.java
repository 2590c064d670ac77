package dev.loadstar.testkit.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** A server that {@code scripts/with-servers} starts around Maven, and that all tests tagged {@code servers} share. */
public enum ProvidedServer {
    /** MySQL itself, where {@link MariaDbServer} has MariaDB. */
    MYSQL,
    MONGODB,
    ELASTICSEARCH,
    OPENSEARCH,
    TRINO;

    /** A superuser's URL, with its login. Waits for a server that is still starting. */
    public String url() {
        String variable = "LOADSTAR_" + name() + "_URL";
        String script = "scripts/with-servers " + (this == MYSQL ? "mysql8" : name().toLowerCase(Locale.ROOT));
        return Optional.ofNullable(System.getenv("LOADSTAR_SERVER_URLS"))
                .flatMap(folder -> awaited(Path.of(folder), variable))
                .or(() -> Optional.ofNullable(System.getenv(variable)))
                .orElseThrow(() -> Installed.missing(variable + " is not set: run Maven under `" + script + " --`"));
    }

    /** Under {@code --background} the script writes a file for each URL, and {@code done} when no more will come. */
    private static Optional<String> awaited(Path folder, String variable) {
        Path file = folder.resolve(variable);
        while (Files.exists(folder) && !Files.exists(file) && !Files.exists(folder.resolve("done"))) {
            LockSupport.parkNanos(ServerHome.POLL.toNanos());
        }
        try {
            return Files.exists(file) ? Optional.of(Files.readString(file)) : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
