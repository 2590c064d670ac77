package dev.loadstar.sources.csv;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;

/** The fast pace gives up, so that the careful one can name the cause. */
final class FastPathDeclined extends LoadstarException {
    private static final long serialVersionUID = 1L;

    FastPathDeclined() {
        super(Fault.DATA, "A value needs a closer look.");
    }
}
