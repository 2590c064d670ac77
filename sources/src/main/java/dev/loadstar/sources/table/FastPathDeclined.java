package dev.loadstar.sources.table;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;

/** The fast read has met something that it does not handle. The source is then read again carefully. */
public final class FastPathDeclined extends LoadstarException {
    public FastPathDeclined() {
        super(Fault.DATA, "A value needs a closer look.");
    }
}
