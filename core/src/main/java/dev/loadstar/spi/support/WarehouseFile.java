package dev.loadstar.spi.support;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.backend.Refusals;
import dev.loadstar.spi.backend.Warehouse;
import java.io.Closeable;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The file of an embedded warehouse.
 *
 * @param path absolute
 * @param options those that followed the path in its URL
 */
public record WarehouseFile(Path path, Map<String, String> options) {
    /**
     * Finds the file that a URL names, or else the project's {@code warehouse.ENGINE}.
     *
     * @param engine its name in a JDBC URL
     * @param separators what starts the options of its URLs, then what stands between two of them
     */
    public static WarehouseFile locate(Path project, Optional<String> url, String engine, String separators) {
        Path folder = withoutDots(project.toAbsolutePath());
        if (url.isEmpty()) {
            return new WarehouseFile(folder.resolve("warehouse." + engine), Map.of());
        }
        String prefix = "jdbc:" + engine + ":";
        String wrong = "The URL " + url.get() + " ";
        String advice = " Write it as " + prefix + "PATH, or choose its engine with --backend.";
        if (!url.get().startsWith(prefix)) {
            throw Fault.MODEL.failure(wrong + "is not one for the " + engine + " backend." + advice);
        }
        String[] parts = url.get().substring(prefix.length()).split(Pattern.quote(separators.substring(0, 1)), 2);
        Map<String, String> options = new LinkedHashMap<>();
        if (parts.length == 2) {
            for (String option : parts[1].split(Pattern.quote(separators.substring(1)), -1)) {
                String[] pair = option.split("=", 2);
                if (!option.isBlank()) {
                    options.put(pair[0].strip(), pair.length == 2 ? pair[1].strip() : "");
                }
            }
        }
        try {
            String name = parts[0].startsWith("file:") ? decode(parts[0]) : parts[0];
            if (name.isBlank()
                    || name.startsWith(":")
                    || name.startsWith("memory:")
                    || "memory".equals(options.get("mode"))) {
                throw Fault.MODEL.failure(wrong + "names no file, so the star would not outlast the build." + advice);
            }
            return new WarehouseFile(folder.resolve(name), options);
        } catch (IllegalArgumentException e) {
            throw Fault.MODEL.failure(wrong + "has no valid path: " + e.getMessage() + "." + advice, e);
        }
    }

    /** Messages show this path. Unlike {@link Path#normalize} it keeps "..", which may follow a symbolic link. */
    private static Path withoutDots(Path absolute) {
        Path tidy = Objects.requireNonNull(absolute.getRoot());
        for (Path name : absolute) {
            if (!name.toString().equals(".")) {
                tidy = tidy.resolve(name);
            }
        }
        return tidy;
    }

    private static String decode(String uri) {
        URI parsed = URI.create(uri.replace(" ", "%20"));
        return parsed.isOpaque() ? parsed.getSchemeSpecificPart() : parsed.getPath();
    }

    /** Readies the file for a connection: a reader needs it to exist, and a writer its folder. */
    public void prepare(Warehouse.Access access) {
        if (Files.isDirectory(path)) {
            throw Fault.MODEL.failure(path + " is a folder. Name the warehouse's file in --url.");
        }
        if (access == Warehouse.Access.READ) {
            if (!Files.exists(path)) {
                throw Refusals.notBuilt(path.toString());
            }
            return;
        }
        if (Files.exists(path) && !Files.isWritable(path)) {
            throw Fault.ENVIRONMENT.failure(
                    "Cannot write to " + path + ". Check its permissions, or name another file with --url.");
        }
        try {
            Path folder = Objects.requireNonNull(path.getParent());
            if (!Files.isDirectory(folder)) {
                Files.createDirectories(folder);
            }
        } catch (IOException e) {
            throw failed("create the folder of", e);
        }
    }

    /** The refusal of a file that holds something else. */
    public LoadstarException notADatabase(String engine, SQLException cause) {
        return Fault.MODEL.failure(
                path + " is not a " + engine + " database. Move it away, or name another file with --url.", cause);
    }

    /** Locks {@code FILE.lock}, which stays behind: were it removed, two builds could each lock a file of that name. */
    public Warehouse.BuildLock lock() {
        try {
            Closeable held = lockFile().take().orElseThrow(() -> Refusals.building(path.toString()));
            return () -> unlock(held);
        } catch (IOException e) {
            throw failed("lock", e);
        }
    }

    /** The note of the build that holds the lock, which is blank if it left none; empty if no build does. */
    public Optional<String> holder() {
        try {
            return lockFile().holder();
        } catch (IOException e) {
            throw failed("test the lock of", e);
        }
    }

    /** Leaves the note that {@link #holder} gives. */
    public void announce(String note) {
        try {
            lockFile().write(note);
        } catch (IOException unwritten) {
            // The note only serves onlookers, and is no reason to fail a build.
        }
    }

    /** What {@link #inTurn} runs. */
    public interface Work<T, E extends Exception> {
        T run() throws E;
    }

    /** Keeps a short read and the opening of the file for a build apart: whichever comes second waits. */
    public <T, E extends Exception> T inTurn(Warehouse.Access access, Work<T, E> work) throws E {
        Closeable turn;
        try {
            turn = lockFile().awaitTurn(access);
        } catch (IOException e) {
            throw failed("lock", e);
        }
        try {
            return work.run();
        } finally {
            unlock(turn);
        }
    }

    private LockFile lockFile() throws IOException {
        return new LockFile(Path.of((Files.exists(path) ? path.toRealPath() : path) + ".lock"));
    }

    private void unlock(Closeable held) {
        try {
            held.close();
        } catch (IOException e) {
            throw failed("unlock", e);
        }
    }

    /** The bytes of the file and of its write-ahead log. */
    public long size(Path log) {
        return path.toFile().length() + log.toFile().length();
    }

    private LoadstarException failed(String action, IOException cause) {
        return Fault.ENVIRONMENT.failure(
                "Cannot " + action + " the warehouse " + path + " (" + cause + "). Check that its folder is writable.",
                cause);
    }
}
