package dev.loadstar.internal.state;

import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;

/** How far ahead of the clock an {@code --as-of} may be. */
public final class AsOfLimit {
    private AsOfLimit() {}

    /** The latest that a build accepts, for a model in this zone. */
    public static LocalDateTime inZone(ZoneId zone) {
        return LocalDateTime.now(zone).plusDays(1);
    }

    /** The latest in any zone. A stored moment beyond it can only have been mistyped. */
    public static LocalDateTime inAnyZone() {
        return inZone(ZoneOffset.ofHours(14));
    }
}
