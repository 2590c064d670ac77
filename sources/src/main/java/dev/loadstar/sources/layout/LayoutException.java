package dev.loadstar.sources.layout;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.source.ReadOptions;

/** A file whose rows would come out wrong under the model's options. It knows the likely ones, for a draft to try. */
public final class LayoutException extends LoadstarException {
    private static final long serialVersionUID = 1L;

    private final String finding;
    private final transient ReadOptions suggestedOptions;
    private final int cells;

    public LayoutException(Fault fault, String finding, String advice, ReadOptions remedy, int cells) {
        super(fault, finding + " " + advice);
        this.finding = finding;
        this.suggestedOptions = remedy;
        this.cells = cells;
    }

    /** The message without its advice. */
    public String finding() {
        return finding;
    }

    public ReadOptions suggestedOptions() {
        return suggestedOptions;
    }

    /** How many cells a row has. */
    public int cells() {
        return cells;
    }
}
