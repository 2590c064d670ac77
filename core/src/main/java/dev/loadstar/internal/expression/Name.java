package dev.loadstar.internal.expression;

import java.util.Optional;

/**
 * A column's name as an expression spells it.
 *
 * @param qualifier all that comes before the last dot
 * @param quoted whether {@code name} was in double quotes
 * @param offset where it starts in the expression's text, its qualifier included
 */
public record Name(Optional<String> qualifier, String name, boolean quoted, int offset) {
    /** An unquoted name that stands alone, outside any expression. */
    public static Name of(String name) {
        return new Name(Optional.empty(), name, false, 0);
    }

    /** With its qualifier, and without quotes. */
    public String dotted() {
        return qualifier.map(path -> path + ".").orElse("") + name;
    }
}
