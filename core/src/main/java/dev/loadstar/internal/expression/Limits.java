package dev.loadstar.internal.expression;

import java.util.IdentityHashMap;

/** How large an expression may be, so that neither this process nor an engine runs out of stack or memory. */
final class Limits {
    static final int CHARACTERS = 500_000;
    static final int DEPTH = 64;
    static final int PARTS = 50_000;

    private record Extent(int parts, int depth) {}

    // By identity: a named expression is shared wherever it is used, and is measured once.
    private final IdentityHashMap<Expression, Extent> measured = new IdentityHashMap<>();

    static ExpressionMistake tooDeep(int offset) {
        return new ExpressionMistake(
                offset,
                "This expression is nested more than " + DEPTH + " levels deep, counting the expressions that it names."
                        + " Flatten it: one 'case' takes any number of 'when' arms.");
    }

    /** Refuses an expression that is too large with all of its names written out. */
    Expression check(Expression expression, int offset) {
        measure(expression, offset);
        return expression;
    }

    private Extent measure(Expression expression, int offset) {
        Extent known = measured.get(expression);
        if (known != null) {
            return known;
        }
        int parts = 1;
        int depth = 0;
        for (Expression child : Expressions.children(expression)) {
            Extent extent = measure(child, offset);
            parts += extent.parts();
            depth = Math.max(depth, extent.depth() + 1);
            if (parts > PARTS) {
                throw new ExpressionMistake(
                        offset,
                        "This expression has more than " + PARTS + " parts once the expressions that it names are"
                                + " written out. Move long lists of values into a source, and look them up.");
            }
        }
        if (depth > DEPTH) {
            throw tooDeep(offset);
        }
        Extent extent = new Extent(parts, depth);
        measured.put(expression, extent);
        return extent;
    }
}
