package dev.loadstar.tools.schedule;

import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.schedule.Scheduler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Whether the last run of each warehouse failed. It is kept outside the warehouse, which may be what failed. */
final class LastOutcomes {
    private static final String FAILED = "failed\n";

    private final Path folder;
    private final Scheduler.Listener listener;
    private final Map<String, Boolean> unwritten = new HashMap<>();

    LastOutcomes(Path folder, Scheduler.Listener listener) {
        this.folder = folder;
        this.listener = listener;
    }

    /** Empty if nothing is known of it. */
    Optional<Boolean> failed(String warehouse) {
        if (unwritten.containsKey(warehouse)) {
            return Optional.of(unwritten.get(warehouse));
        }
        try {
            return Optional.of(Files.readString(file(warehouse)).equals(FAILED));
        } catch (IOException unknown) {
            return Optional.empty();
        }
    }

    void remember(String warehouse, boolean failed) {
        if (failed(warehouse).equals(Optional.of(failed))) {
            return;
        }
        try {
            Files.createDirectories(folder);
            Files.writeString(file(warehouse), failed ? FAILED : "ok\n");
            unwritten.remove(warehouse);
        } catch (IOException e) {
            unwritten.put(warehouse, failed);
            listener.warned("Cannot note the outcome in " + folder + " (" + e
                    + "), so another process may not report a recovery. Name a writable folder with --state.");
        }
    }

    private Path file(String warehouse) {
        return folder.resolve(Fingerprint.of(warehouse));
    }
}
