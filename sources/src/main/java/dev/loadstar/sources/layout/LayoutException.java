package dev.loadstar.sources.layout;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.spi.source.ReadOptions;

/** The model's options would give wrong rows for this file. It carries the likely fix, which {@code init} tries. */
public final class LayoutException extends LoadstarException {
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
