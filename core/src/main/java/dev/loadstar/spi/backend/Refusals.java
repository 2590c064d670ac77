package dev.loadstar.spi.backend;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import org.jspecify.annotations.Nullable;

/** What every backend says in the same words. */
public final class Refusals {
    /** The refusal to read a warehouse that is not there. */
    public static final class NotBuilt extends LoadstarException {
        private static final long serialVersionUID = 1L;

        private NotBuilt(String message) {
            super(Fault.MODEL, message);
        }
    }

    /** The refusal to open a warehouse that someone else holds for now. */
    public static final class Busy extends LoadstarException {
        private static final long serialVersionUID = 1L;

        public Busy(String message, @Nullable Throwable cause) {
            super(Fault.ENVIRONMENT, message, cause);
        }
    }

    private Refusals() {}

    public static LoadstarException building(String warehouse) {
        return new LoadstarException(
                Fault.ENVIRONMENT,
                "Another build is running and holds the lock on " + warehouse + ". Try again when it has finished.");
    }

    public static LoadstarException notBuilt(String warehouse) {
        return new NotBuilt("There is no warehouse at " + warehouse + " yet. Run `loadstar build` first, with the same "
                + "--backend, --url and --schema.");
    }
}
