package dev.loadstar.internal.state;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** How far ahead of the clock an {@code --as-of} may be. */
public final class Horizon {
    private Horizon() {}

    /** The latest that a build accepts, for a model in this zone. */
    public static LocalDateTime in(ZoneId zone) {
        return LocalDateTime.now(zone).plusDays(1);
    }

    /** The latest in any zone. A stored moment beyond it can only have been mistyped. */
    public static LocalDateTime anywhere() {
        return in(ZoneOffset.ofHours(14));
    }
}
