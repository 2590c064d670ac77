package dev.loadstar.sources.typing;

/** A cell that does not fit its column. The message ends a sentence that begins with the cell. */
public final class BadValue extends Exception {
    BadValue(String complaint) {
        // There may be millions, and none is a bug to be traced.
        super(complaint, null, false, false);
    }
}
