package dev.loadstar.backend.mysql;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * MySQL nests at most 63 queries, and a named value lies two deeper than its user. So a deep expression is cut in
 * stretches: what lies below one gets a name, and is then two queries deep instead of two for each level above it.
 */
final class DeepExpressions {
    private static final int STRETCH = 8;

    /** Of these, only the first argument is computed for every row. */
    private static final Set<Operator> CHOOSING =
            EnumSet.of(Operator.AND, Operator.OR, Operator.CASE, Operator.COALESCE);

    private DeepExpressions() {}

    /** The parts to name, if the expression is that deep. Every row that reaches the whole reaches them. */
    static List<Expression> cut(Expression whole) {
        if (whole instanceof Expression.Aggregate || depth(whole) <= 2 * STRETCH) {
            return List.of();
        }
        Stream<Expression> parts = Stream.of(whole);
        for (int level = 0; level < STRETCH; level++) {
            parts = parts.flatMap(above -> surelyComputed(above).stream());
        }
        return parts.filter(part -> depth(part) > STRETCH).distinct().toList();
    }

    private static List<Expression> surelyComputed(Expression parent) {
        List<Expression> children = Expressions.children(parent);
        return parent instanceof Expression.Call call && CHOOSING.contains(call.operator())
                ? children.subList(0, 1)
                : children;
    }

    private static int depth(Expression expression) {
        return Expressions.children(expression).stream()
                .mapToInt(child -> depth(child) + 1)
                .max()
                .orElse(0);
    }
}
