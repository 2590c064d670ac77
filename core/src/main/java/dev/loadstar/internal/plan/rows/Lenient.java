package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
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
import java.util.stream.Stream;

/** Expressions in a form that gives NULL where they would fail, for rows that no rule has guarded them from. */
public final class Lenient {
    private Lenient() {}

    /** Empty if it has no such form. */
    public static Optional<Expression> of(Expression expression) {
        return parts(expression).anyMatch(Lenient::refusesSomeNumbers)
                ? Optional.empty()
                : Optional.of(lenient(expression));
    }

    /** The same for an earlier build's expression. It is also empty if the rows no longer have the columns that it reads. */
    public static Optional<Expression> ofEarlier(Expression expression, Pipeline pipeline) {
        return Expressions.references(expression).stream().allMatch(used -> isIn(pipeline, used))
                ? of(expression)
                : Optional.empty();
    }

    /** A dimension's key in any row, whether or not that passes the rules. Only a junk dimension's key comes after the rules. */
    public static Optional<Map<String, Sql>> key(SqlContext context, Dimension.Minted dimension) {
        Map<String, Sql> key = new LinkedHashMap<>();
        for (Formula part : dimension.key()) {
            (dimension.junk() ? of(part.value()) : Optional.of(part.value()))
                    .ifPresent(value -> key.put(part.name(), context.stored(value)));
        }
        return key.size() == dimension.key().size() ? Optional.of(key) : Optional.empty();
    }

    /** An expression and all that it is made of. */
    public static Stream<Expression> parts(Expression expression) {
        return Stream.concat(
                Stream.of(expression), Expressions.children(expression).stream().flatMap(Lenient::parts));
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

    private static Expression lenient(Expression expression) {
        return Expressions.replace(
                expression,
                part -> part instanceof Cast cast && Expressions.canFail(cast)
                        ? Optional.of(new Cast(lenient(cast.operand()), cast.type(), Cast.Mode.KEY))
                        : Optional.empty());
    }

    /** These fail on everyday values, such as a month 13, and have no lenient form. */
    private static boolean refusesSomeNumbers(Expression part) {
        return part instanceof Expression.Call call
                && (call.operator() == Operator.MAKE_DATE || call.operator() == Operator.MAKE_TIME);
    }
}
