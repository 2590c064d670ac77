package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Leniency;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A pipeline's expressions with {@link Leniency}, for rows that no rule has guarded them from. */
public final class Lenient {
    private Lenient() {}

    /** An earlier build's expression. It is empty if it has no lenient form, or if the rows no longer have the columns that it reads. */
    public static Optional<Expression> ofEarlier(Expression expression, Pipeline pipeline) {
        return Expressions.references(expression).stream().allMatch(used -> isIn(pipeline, used))
                ? Leniency.of(expression)
                : Optional.empty();
    }

    /** A dimension's key in any row, whether or not that passes the rules. Only a junk dimension's key comes after the rules. */
    public static Optional<Map<String, Sql>> key(SqlContext context, Dimension.Minted dimension) {
        Map<String, Sql> key = new LinkedHashMap<>();
        for (Formula part : dimension.key()) {
            (dimension.junk() ? Leniency.of(part.value()) : Optional.of(part.value()))
                    .ifPresent(value -> key.put(part.name(), context.stored(value)));
        }
        return key.size() == dimension.key().size() ? Optional.of(key) : Optional.empty();
    }

    private static boolean isIn(Pipeline pipeline, Reference used) {
        Column column = new Column(used.column(), used.type());
        if (used.relation().equals(Input.RELATION)) {
            return used.column().startsWith("_") || pipeline.input().columns().contains(column);
        }
        return pipeline.joins().stream()
                .anyMatch(join -> join.relation().equals(used.relation())
                        && join.source().columns().contains(column));
    }
}
