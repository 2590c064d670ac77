package dev.loadstar.backend.trino.sql;

/**
 * Trino compiles an expression into one method, which the JVM limits to 64 KB, but each lambda into a method of its own.
 * So a large part of an expression goes into a lambda.
 */
final class CodeSize {
    /** A character makes a few bytes of code, and a template puts several parts of this size side by side. */
    private static final int MOST_CHARACTERS = 3000;

    private static final String ARROW = " -> ";

    private CodeSize() {}

    /** The same value, by SQL that adds little to the method around it. */
    static String bounded(String sql) {
        return fits(sql) ? sql : "transform(array[true], _apart" + ARROW + sql + ")[1]";
    }

    /** Counts what lies outside quotes and outside the bodies of lambdas. */
    static boolean fits(CharSequence sql) {
        if (sql.length() <= MOST_CHARACTERS) {
            return true;
        }
        String text = sql.toString();
        int counted = 0;
        int depthInLambda = 0;
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next == '\'' || next == '"') {
                at = text.indexOf(next, at + 1);
            }
            if (depthInLambda > 0) {
                depthInLambda += next == '(' ? 1 : next == ')' ? -1 : 0;
            } else if (text.startsWith(ARROW, at)) {
                depthInLambda = 1;
            } else {
                counted++;
            }
        }
        return counted <= MOST_CHARACTERS;
    }
}
