package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.type.Type;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What all parts of one query share while it is bound. */
record Context(Parts parts, Clocks clocks, Map<Reference, Pending> pending) {
    /** A column that stands for something pending. */
    Reference standIn(String hint, Type type, Pending meaning) {
        Reference column = parts.column(hint, type);
        pending.put(column, meaning);
        return column;
    }

    Reference window(WindowCall call) {
        return standIn(call.function().toString(), call.type(), new Pending.OfWindow(call));
    }

    /** The columns that an expression uses, by itself or through what is pending in it. Each operand is first changed as given. */
    Set<Reference> reads(Expression expression, UnaryOperator<Expression> change) {
        Set<Reference> found = new LinkedHashSet<>();
        Deque<Expression> left = new ArrayDeque<>(List.of(expression));
        while (!left.isEmpty()) {
            for (Reference column : Expressions.references(change.apply(left.remove()))) {
                Pending meaning = pending.get(column);
                if (found.add(column) && meaning != null) {
                    left.addAll(meaning.operands());
                    found.addAll(meaning instanceof Pending.Subquery subquery ? subquery.outer() : Set.of());
                }
            }
        }
        return found;
    }

    Set<Reference> reads(Expression expression) {
        return reads(expression, operand -> operand);
    }
}
