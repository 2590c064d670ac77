package dev.loadstar.sources.file;

import dev.loadstar.failure.Fault;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The files that {@code init --from} means by a path, and how the model should name them. */
public final class FromPaths {
    private static final int MOST_STEPS_UP = 2;
    private static final int DEEPEST = 3;

    private FromPaths() {}

    /** A relative path starts at the current folder, as in a shell, or else at the project, as in a model. */
    public static Path locate(String given, Path project) {
        try {
            return Stream.of(Path.of(given), project.resolve(given))
                    .filter(Files::exists)
                    .findFirst()
                    .orElseThrow(() -> Fault.ENVIRONMENT.failure(
                            "There is no file or folder " + given + ". Give --from a file, a folder or a JDBC URL."))
                    .toAbsolutePath();
        } catch (InvalidPathException e) {
            throw Fault.MODEL.failure("--from is not a path: " + e.getReason() + ".", e);
        }
    }

    /** A file itself, or those in and just below a folder that are neither hidden nor a warehouse. */
    public static List<Path> files(Path place) {
        if (!Files.isDirectory(place)) {
            return List.of(place);
        }
        try (Stream<Path> all = Files.walk(place, DEEPEST, FileVisitOption.FOLLOW_LINKS)) {
            return all.filter(Files::isRegularFile)
                    .filter(file -> isData(place.relativize(file)))
                    .sorted()
                    .toList();
        } catch (IOException | UncheckedIOException e) {
            throw Fault.ENVIRONMENT.failure("Cannot list " + place + ": " + e.getMessage(), e);
        }
    }

    private static boolean isData(Path relative) {
        for (Path part : relative) {
            if (part.toString()
                    .matches("(?is)(?:\\.|~\\$|warehouse\\.(?:sqlite|duckdb)).*|(?:readme|licen[sc]e).txt")) {
                return false;
            }
        }
        return true;
    }

    /** The path from the project if the file is in or near it, so that the two can move together. */
    public static String modelPath(Path file, Path project) {
        try {
            Path home = project.toRealPath();
            Path real = Objects.requireNonNull(file.getParent()).toRealPath().resolve(file.getFileName());
            Path shared = home;
            for (int up = 0; up <= MOST_STEPS_UP && shared != null && shared.getParent() != null; up++) {
                if (real.startsWith(shared)) {
                    return slashed(home.relativize(real));
                }
                shared = shared.getParent();
            }
            return slashed(real);
        } catch (IOException e) {
            throw DataFile.unreadable(file.toString(), e);
        }
    }

    private static String slashed(Path path) {
        return path.toString().replace(path.getFileSystem().getSeparator(), "/");
    }
}
