package dev.loadstar.internal.expression.pattern;

/** What is wrong with a pattern or with what is asked of its matches, and what to write instead. */
public final class PatternMistake extends RuntimeException {
    private final boolean inPattern;

    private PatternMistake(String message, boolean inPattern) {
        super(message);
        this.inPattern = inPattern;
    }

    static PatternMistake inPattern(String message) {
        return new PatternMistake(message, true);
    }

    static PatternMistake inResult(String message) {
        return new PatternMistake(message, false);
    }

    /** If not, it lies in the group's number or in the replacement. */
    public boolean isInPattern() {
        return inPattern;
    }
}
