package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.WindowCall;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * What an expression holds that is not computed from its row alone. While it is typed, a column stands in for it; {@link
 * BlockRows} adds that column where it is first needed.
 */
sealed interface Pending {
    /** The values of the row that it is given. */
    List<Expression> operands();

    /**
     * A subquery, as a group without keys.
     *
     * @param outer the columns that it uses of the rows around it
     * @param of makes it from its operands, once those are over the rows that it is added to
     */
    record Subquery(List<Expression> operands, Set<Reference> outer, Function<List<Expression>, Rel.Group> of)
            implements Pending {}

    record OfWindow(WindowCall call) implements Pending {
        @Override
        public List<Expression> operands() {
            return call.expressions();
        }
    }

    /** A value that can be worked out only once it is known whether its operand has offsets. */
    record Later(Expression operand, UnaryOperator<Expression> of) implements Pending {
        @Override
        public List<Expression> operands() {
            return List.of(operand);
        }
    }
}
