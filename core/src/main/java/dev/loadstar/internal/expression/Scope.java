package dev.loadstar.internal.expression;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.function.Supplier;

/** What the names in an expression mean. */
@FunctionalInterface
public interface Scope {
    /**
     * A column, or any expression that goes by this name.
     *
     * @throws ExpressionMistake if the name is unknown
     */
    Expression resolve(Name name);

    /** Types one part of an expression. A query's scope steps in here, for aggregates, windows and subqueries. */
    default Expression type(Syntax part, Supplier<Expression> usual) {
        return usual.get();
    }

    /** The zone whose local timestamps instants become. */
    default ZoneId timezone() {
        return ZoneOffset.UTC;
    }

    /** Whether a timestamp column has its {@linkplain dev.loadstar.internal.base.value.Offsets offsets} beside it. */
    default boolean hasOffsets(Expression.Reference timestamp) {
        return false;
    }
}
