package dev.loadstar.backend.trino;

import dev.loadstar.failure.Fault;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.Map;

/**
 * A locked file in the temporary folder, by which the next build on the same machine knows at once that this one was
 * killed. Where there is no such file to look at, it waits for the claim to lapse.
 */
final class ProcessLock {
    /** Closing any channel to a file frees the process's lock on it, so this process never opens one of its own twice. */
    private static final Map<String, FileChannel> OWN = new HashMap<>();

    private ProcessLock() {}

    private static Path file(String token) {
        return Path.of(System.getProperty("java.io.tmpdir"), "loadstar-" + token + ".lock");
    }

    static synchronized void acquire(String token) {
        try {
            FileChannel channel =
                    FileChannel.open(file(token), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
            OWN.put(token, channel);
            channel.lock();
        } catch (IOException e) {
            throw Fault.ENVIRONMENT.failure("Cannot lock " + file(token) + ": " + e.getMessage(), e);
        }
    }

    static synchronized boolean isKnownDead(String token) {
        if (OWN.containsKey(token)) {
            return false;
        }
        try (FileChannel channel = FileChannel.open(file(token), StandardOpenOption.READ)) {
            return channel.tryLock(0, Long.MAX_VALUE, true) != null;
        } catch (IOException elsewhere) {
            return false;
        }
    }

    /** If the claim could not be withdrawn, the file stays, unlocked, so that the next build need not wait for it. */
    static synchronized void release(String token, boolean withdrawn) {
        try (FileChannel own = OWN.remove(token)) {
            if (withdrawn) {
                Files.deleteIfExists(file(token));
            }
        } catch (IOException ignored) {
            // An empty file is left in the temporary folder.
        }
    }
}
