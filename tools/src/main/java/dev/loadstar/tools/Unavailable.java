package dev.loadstar.tools;

import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.backend.Refusals;

/** Why a warehouse cannot be read now, although it may be soon. */
public enum Unavailable {
    BUSY,
    NOT_BUILT;

    public boolean explains(LoadstarException failure) {
        return this == BUSY ? failure instanceof Refusals.Busy : failure instanceof Refusals.NotBuilt;
    }
}
