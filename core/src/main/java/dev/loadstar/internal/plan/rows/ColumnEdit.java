package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.expression.Casts;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.graph.fingerprint.ExpressionJson;
import dev.loadstar.internal.state.Published.Basis;
import dev.loadstar.type.Column;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A tracked column that is computed in a new way, or was not tracked.
 *
 * @param added whether the table had no values for it
 * @param earlier what gave its stored values, if the input has changed and this can be computed from it
 */
public record ColumnEdit(String column, boolean added, Optional<Expression> earlier) {
    /** The expression that a column had under its former name, in the column's present type. */
    public static Optional<Expression> earlier(Formula column, String former, Basis basis, Pipeline pipeline) {
        return Optional.ofNullable(basis.formulas().get(former))
                .map(ExpressionJson::read)
                .or(() -> recognised(column.value(), basis.tracked().getOrDefault(former, "")))
                .flatMap(old -> forAnyRow(old, pipeline))
                .map(old -> Casts.orNull(old, column.value().type()));
    }

    /** An earlier expression {@linkplain #withoutFailing that cannot fail}, if the rows still have its columns. */
    public static Optional<Expression> forAnyRow(Expression expression, Pipeline pipeline) {
        return Optional.of(expression)
                .filter(any -> Expressions.references(expression).stream().allMatch(used -> isIn(pipeline, used)))
                .flatMap(ColumnEdit::withoutFailing);
    }

    /** An expression in a form that gives NULL where it would fail, if it has one. */
    public static Optional<Expression> withoutFailing(Expression expression) {
        return parts(expression).anyMatch(ColumnEdit::refusesSomeNumbers)
                ? Optional.empty()
                : Optional.of(lenient(expression));
    }

    /** A basis may hold only a fingerprint, which is enough where the edit wraps the expression in another. */
    private static Optional<Expression> recognised(Expression edited, String fingerprint) {
        return parts(edited)
                .filter(part -> Fingerprint.of(Definitions.expression(part)).equals(fingerprint))
                .findFirst();
    }

    private static Stream<Expression> parts(Expression expression) {
        return Stream.concat(
                Stream.of(expression), Expressions.children(expression).stream().flatMap(ColumnEdit::parts));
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

    /** A row that the old expression fails on is a common reason for the edit, and must not fail the build. */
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
