package dev.loadstar.internal.expression;

import dev.loadstar.internal.expression.Expression.Cast;
import java.util.EnumSet;
import java.util.Optional;
import java.util.stream.Stream;

/** Expressions in a form that gives NULL where they would fail, for rows that nothing has guarded them from. */
public final class Leniency {
    private Leniency() {}

    /** Empty if it has no such form. */
    public static Optional<Expression> of(Expression expression) {
        return parts(expression).anyMatch(Leniency::refusesSomeValues)
                ? Optional.empty()
                : Optional.of(lenient(expression));
    }

    /** An expression and all that it is made of. */
    public static Stream<Expression> parts(Expression expression) {
        return Stream.concat(
                Stream.of(expression), Expressions.children(expression).stream().flatMap(Leniency::parts));
    }

    private static Expression lenient(Expression expression) {
        return Expressions.replace(
                expression,
                part -> part instanceof Cast cast && Expressions.canFail(cast)
                        ? Optional.of(new Cast(lenient(cast.operand()), cast.type(), Cast.Mode.KEY))
                        : Optional.empty());
    }

    /** These fail on everyday values, such as a month 13, and have no lenient form. */
    private static boolean refusesSomeValues(Expression part) {
        return part instanceof Expression.Call call
                && EnumSet.of(Operator.MAKE_DATE, Operator.MAKE_TIME, Operator.FAIL)
                        .contains(call.operator());
    }
}
