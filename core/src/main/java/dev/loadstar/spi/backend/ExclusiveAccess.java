package dev.loadstar.spi.backend;

import java.util.Optional;
import java.util.function.Supplier;

/** For an engine on which a build and a reader keep each other out. The defaults are for one on which they do not. */
public interface ExclusiveAccess {
    ExclusiveAccess NOT_NEEDED = new ExclusiveAccess() {};

    /** Does a short read. A build that starts meanwhile waits for it rather than fail. */
    default <T> T readBriefly(Supplier<T> reading) {
        return reading.get();
    }

    /** Lets the holder of the build lock leave a short note for the readers that it keeps out. */
    default void leaveNote(String note) {}

    /** The note of the build that holds the lock. */
    default Optional<String> note() {
        return Optional.empty();
    }
}
