package dev.loadstar.cli.tune;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/**
 * A step of {@code bin/loadstar-tune}. DuckDB's driver inflates its 60 MB library into the temporary folder on every
 * start, unless its jar lacks the library: then it loads the file of that name beside the jar. This moves it there.
 */
public final class UnpackNativeLibrary {
    private UnpackNativeLibrary() {}

    /** The one argument is the path of the driver's jar. */
    public static void main(String[] arguments) throws IOException {
        Path jar = Path.of(arguments[0]);
        String system = System.getProperty("os.name").startsWith("Mac") ? "macos" : "linux";
        String processor =
                System.getProperty("os.arch").replace("aarch64", "arm64").replace("x86_64", "amd64");
        String name = "libduckdb_java.so_" + system + "_" + processor;
        // The jar is replaced in one step, when it is closed.
        try (FileSystem contents = FileSystems.newFileSystem(jar)) {
            Path library = contents.getPath(name);
            if (Files.exists(library)) {
                Files.copy(library, jar.resolveSibling(name), StandardCopyOption.REPLACE_EXISTING);
                Files.delete(library);
            }
        }
    }
}
