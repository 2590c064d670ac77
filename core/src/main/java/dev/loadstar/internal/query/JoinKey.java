package dev.loadstar.internal.query;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A join's condition that finds a value of the left row equal to one of the right, and so can be hashed or looked up. */
public record JoinKey(Expression left, Expression right, boolean matchesNull) {
    /** Takes the right side's columns. */
    public static Optional<JoinKey> of(Expression condition, Set<Reference> right) {
        if (condition instanceof Call call && call.operator() == Operator.EQUAL) {
            return between(call.arguments(), right, false);
        }
        return condition instanceof Call not
                        && not.operator() == Operator.NOT
                        && not.arguments().get(0) instanceof Call call
                        && call.operator() == Operator.DISTINCT
                ? between(call.arguments(), right, true)
                : Optional.empty();
    }

    private static Optional<JoinKey> between(List<Expression> sides, Set<Reference> right, boolean matchesNull) {
        for (int side = 0; side < 2; side++) {
            List<Reference> one = Expressions.references(sides.get(side));
            List<Reference> other = Expressions.references(sides.get(1 - side));
            if (!one.isEmpty() && !other.isEmpty() && Collections.disjoint(one, right) && right.containsAll(other)) {
                return Optional.of(new JoinKey(sides.get(side), sides.get(1 - side), matchesNull));
            }
        }
        return Optional.empty();
    }

    /** Whether both sides are of one type. */
    public boolean isExact() {
        return left.type().equals(right.type());
    }

    /** A key of one type that equal values also meet. */
    public JoinKey inOneType() {
        return isExact()
                ? this
                : new JoinKey(Expressions.cast(left, Type.DOUBLE), Expressions.cast(right, Type.DOUBLE), matchesNull);
    }

    public Expression condition() {
        return matchesNull ? Logic.same(left, right) : Logic.equal(left, right);
    }
}
