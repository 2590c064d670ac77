package dev.loadstar.internal.model;

import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The model's {@code schedule}. Each part is read on demand, so that a variable is needed only if the part is used, and
 * throws a {@code LoadstarException} for a mistake of its own alone.
 *
 * @param retries how often a build that exits 3 is tried again
 * @param webhook a secret
 * @param format the webhook's; empty if its address is to tell
 * @param command a program and its arguments; empty if there is none
 */
public record Schedule(
        Supplier<Optional<Cron>> cron,
        Supplier<Integer> retries,
        Supplier<Optional<URI>> webhook,
        Supplier<Optional<Format>> format,
        Supplier<List<String>> command) {
    public static final int DEFAULT_RETRIES = 2;
    public static final Schedule NONE =
            new Schedule(Optional::empty, () -> DEFAULT_RETRIES, Optional::empty, Optional::empty, List::of);

    /** What a webhook is sent. */
    public enum Format {
        JSON,
        TEAMS
    }
}
