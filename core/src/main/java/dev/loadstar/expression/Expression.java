package dev.loadstar.expression;

import dev.loadstar.type.Type;
import org.jspecify.annotations.Nullable;

/** A typed expression. Equal trees mean the same, and {@code toString} is the same in every process. */
public sealed interface Expression {
    Type type();

    /** A column of the relation that a statement calls {@code relation}. */
    record Reference(String relation, String column, Type type) implements Expression {}

    /** A value as {@link Type} describes it. */
    record Literal(@Nullable Object value, Type type) implements Expression {}
}
