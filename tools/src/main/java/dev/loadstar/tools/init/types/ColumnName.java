package dev.loadstar.tools.init.types;

/** A column's name in snake case, and what it suggests. */
public record ColumnName(String text, boolean isIdentifier, boolean isMoney) {
    /** Whether one of its words is among those that bars separate. */
    boolean has(String words) {
        return matches("(?:.*_)?(?:" + words + ")(?:_.*)?");
    }

    boolean matches(String pattern) {
        return text.matches(pattern);
    }
}
