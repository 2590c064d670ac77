package dev.loadstar.expression;

/** What the names in an expression mean. */
@FunctionalInterface
public interface Scope {
    /**
     * A column, or any expression that goes by this name.
     *
     * @throws ExpressionMistake if the name is unknown
     */
    Expression resolve(Name name);
}
