package dev.loadstar.report.serve;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.text.Secrets;
import dev.loadstar.tools.Unavailable;

/**
 * Why a request has no answer, in words for the page.
 *
 * @param passing whether the same request is likely to succeed soon
 */
record Problem(int status, String title, String message, boolean passing) {
    static final Problem CROWDED =
            new Problem(503, "Other queries are running", "This one starts when they have finished.", true);

    static Problem of(RuntimeException failure) {
        if (!(failure instanceof LoadstarException known)) {
            return new Problem(500, "This is a bug in loadstar", Secrets.mask(failure.toString()), false);
        }
        if (Unavailable.BUSY.explains(known)) {
            return new Problem(503, "The warehouse is busy", known.getMessage(), true);
        }
        if (Unavailable.NOT_BUILT.explains(known)) {
            return new Problem(409, "Nothing is built yet", known.getMessage(), true);
        }
        return known.fault() == Fault.ENVIRONMENT
                ? new Problem(502, "The warehouse gave no answer", known.getMessage(), false)
                : new Problem(400, "Something needs mending", known.getMessage(), false);
    }
}
