package dev.loadstar.cli.output;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.Objects;
import java.util.UUID;

/** A file that is written under another name and then renamed, so it is either whole or as it was. */
public final class AtomicFile {
    /** Fills the file under its other name. */
    public interface Content<T> {
        T writeTo(Path part) throws IOException;
    }

    private final Path file;

    /** Refuses what cannot be written before any work is done for it. */
    public AtomicFile(Path file) {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw refusal(file, "it is a folder or a device. Name a file.");
        }
        if (!Files.isDirectory(file.toAbsolutePath().resolveSibling("."))) {
            throw refusal(file, "its folder does not exist. Create it first.");
        }
        this.file = file;
    }

    public static LoadstarException refusal(Path file, String reason) {
        return Fault.MODEL.failure("Cannot write " + file + ": " + reason);
    }

    public <T> T write(Content<T> content) {
        try {
            Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
            Path part = target.resolveSibling(".loadstar-" + UUID.randomUUID() + ".part");
            part.toFile().deleteOnExit();
            try {
                Files.createFile(part);
                if (Files.exists(target) && Files.getFileAttributeView(target, PosixFileAttributeView.class) != null) {
                    Files.setPosixFilePermissions(part, Files.getPosixFilePermissions(target));
                }
                T result = content.writeTo(part);
                Files.move(part, target, StandardCopyOption.ATOMIC_MOVE);
                return result;
            } finally {
                Files.deleteIfExists(part);
            }
        } catch (IOException e) {
            throw failure(e);
        } catch (UncheckedIOException e) {
            throw failure(Objects.requireNonNull(e.getCause()));
        }
    }

    private LoadstarException failure(IOException cause) {
        String reason = cause instanceof AccessDeniedException ? "permission denied" : cause.getMessage();
        return Fault.ENVIRONMENT.failure("Cannot write " + file + ": " + reason, cause);
    }

    @Override
    public String toString() {
        return file.toString();
    }
}
