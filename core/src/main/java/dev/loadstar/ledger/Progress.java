package dev.loadstar.ledger;

import java.time.Duration;
import java.util.OptionalLong;

/** Hears what a build is doing. Steps do not overlap, but {@link #advanced} may come from another thread. */
public interface Progress {
    Progress SILENT = new Progress() {};

    /** What a step counts. */
    enum Measure {
        ROWS,
        BYTES
    }

    /** The build holds the lock, and has this number in the run history. */
    default void recorded(long run) {}

    /** A step begins, such as "stage orders" or "load fact_sale". */
    default void started(String step) {}

    /** The current step has done this much so far, of a total that is empty if it is unknown. */
    default void advanced(long done, OptionalLong total, Measure measure) {}

    /** The current step ended well. */
    default void finished(String step, Duration took) {}

    /** Something that the user should read, though the build goes on. */
    default void warned(String message) {}

    /** This listener, hearing each step's name and each warning with a prefix. */
    default Progress prefixed(String prefix) {
        Progress listener = this;
        return new Progress() {
            @Override
            public void started(String step) {
                listener.started(prefix + step);
            }

            @Override
            public void advanced(long done, OptionalLong total, Measure measure) {
                listener.advanced(done, total, measure);
            }

            @Override
            public void finished(String step, Duration took) {
                listener.finished(prefix + step, took);
            }

            @Override
            public void warned(String message) {
                listener.warned(prefix + message);
            }
        };
    }
}
