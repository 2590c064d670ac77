package dev.loadstar.spi.backend;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;

/** What every backend says in the same words. */
public final class Refusals {
    private Refusals() {}

    public static LoadstarException building(String warehouse) {
        return new LoadstarException(
                Fault.ENVIRONMENT,
                "Another build is running and holds the lock on " + warehouse + ". Try again when it has finished.");
    }

    public static LoadstarException notBuilt(String warehouse) {
        return new LoadstarException(
                Fault.MODEL,
                "There is no warehouse at " + warehouse + " yet. Run `loadstar build` first, with the same "
                        + "--backend, --url and --schema.");
    }
}
