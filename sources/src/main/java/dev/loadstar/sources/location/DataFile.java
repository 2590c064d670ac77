package dev.loadstar.sources.location;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.source.FileFormat;
import dev.loadstar.spi.source.SourceSpec;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A file of a source.
 *
 * @param name what messages and {@code _file} call it
 */
public record DataFile(String name, Path path, FileFormat format) {
    /** The format that the model gives, or else the one that a file's extension names. */
    static FileFormat formatOf(SourceSpec spec, String name, String fileName) {
        if (spec.format().isPresent()) {
            return spec.format().get();
        }
        List<String> choices = new ArrayList<>();
        for (FileFormat format : FileFormat.values()) {
            String extension = format.name().toLowerCase(Locale.ROOT);
            if (fileName.toLowerCase(Locale.ROOT).endsWith("." + extension)) {
                return format;
            }
            choices.add("`format: " + extension + "`");
        }
        throw new LoadstarException(
                Fault.MODEL,
                "The name of " + name + " does not say what format it has. Give source '" + spec.name() + "' "
                        + String.join(" or ", choices) + ".");
    }

    public LoadstarException unreadable(IOException cause) {
        return unreadable(name, cause);
    }

    static LoadstarException unreadable(String name, IOException cause) {
        String reason = cause instanceof AccessDeniedException
                ? "permission denied"
                : cause instanceof NoSuchFileException ? "it is gone" : cause.getMessage();
        return new LoadstarException(Fault.ENVIRONMENT, "Cannot read " + name + ": " + reason + ".", cause);
    }
}
