package dev.loadstar.internal.expression;

/** What is wrong with an expression as it is written, and what to do about it. */
public final class ExpressionMistake extends RuntimeException {
    private final int offset;

    public ExpressionMistake(int offset, String message) {
        super(message);
        this.offset = offset;
    }

    /** The place in the expression's text, counted in chars from 0. */
    public int offset() {
        return offset;
    }
}
