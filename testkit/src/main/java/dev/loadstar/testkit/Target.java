package dev.loadstar.testkit;

import dev.loadstar.Loadstar;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.spi.backend.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** Where one test builds: a project folder, and a warehouse that no other test uses. */
public record Target(Backend backend, Path project, Optional<String> url, Optional<String> schema) {
    /** An embedded warehouse is in the project; one on a server gets a schema of its own. */
    public static Target fresh(Backend backend, Path project, Optional<String> url) {
        Optional<String> schema = backend.capabilities().server()
                ? Optional.of("test_" + UUID.randomUUID().toString().replace("-", ""))
                : Optional.empty();
        return new Target(backend, project, url, schema);
    }

    /** A file of the project, whose folder is created. */
    public Path file(String name) throws IOException {
        Path file = project.resolve(name);
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        return file;
    }

    public Warehouse warehouse() {
        return backend.warehouse(project, url, schema);
    }

    /** The project as a command without a warehouse sees it. The process's environment does not reach it. */
    public Loadstar anywhere() {
        String variable = "LOADSTAR_" + backend.name().toUpperCase(Locale.ROOT) + "_URL";
        return Loadstar.project(project)
                .environment(url.map(given -> Map.of(variable, given)).orElse(Map.of()));
    }

    public Loadstar loadstar() {
        Loadstar loadstar = anywhere().backend(backend.name());
        return schema.map(loadstar::schema).orElse(loadstar);
    }
}
