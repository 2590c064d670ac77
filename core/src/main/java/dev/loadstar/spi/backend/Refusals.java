package dev.loadstar.spi.backend;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What every backend says in the same words. */
public final class Refusals {
    /** The refusal to read a warehouse that is not there. */
    public static final class NotBuilt extends LoadstarException {
        private NotBuilt(String message) {
            super(Fault.MODEL, message);
        }
    }

    /** The refusal to open a warehouse that someone else holds for now. */
    public static final class Busy extends LoadstarException {
        public Busy(String message, @Nullable Throwable cause) {
            super(Fault.ENVIRONMENT, message, cause);
        }
    }

    private Refusals() {}

    public static LoadstarException building(String warehouse) {
        return Fault.ENVIRONMENT.failure(
                "Another build is running and holds the lock on " + warehouse + ". Try again when it has finished.");
    }

    public static LoadstarException noUrl(String backend, String form) {
        return Fault.MODEL.failure("The " + backend + " backend needs a URL: " + form + ". Give it with --url, in "
                + urlVariable(backend) + ", or in the model as `backends: {" + backend + ": {url: ...}}`.");
    }

    public static LoadstarException otherUrl(String backend, String form) {
        return Fault.MODEL.failure("The URL is not one for the " + backend + " backend. Write it as " + form
                + ", or choose its engine with --backend.");
    }

    public static LoadstarException unreachable(
            String backend, String server, @Nullable String reason, @Nullable Throwable cause) {
        return Fault.ENVIRONMENT.failure(
                "Cannot connect to " + server + ": " + reason
                        + "\nCheck that the server is running, and the URL in --url, " + urlVariable(backend)
                        + " or the model's `backends:`.",
                cause);
    }

    private static String urlVariable(String backend) {
        return "LOADSTAR_" + backend.toUpperCase(Locale.ROOT) + "_URL";
    }

    public static LoadstarException notBuilt(String warehouse) {
        return new NotBuilt("There is no warehouse at " + warehouse + " yet. Run `loadstar build` first, with the same "
                + "--backend, --url and --schema.");
    }
}
