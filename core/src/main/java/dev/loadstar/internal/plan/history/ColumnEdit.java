package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.expression.Casts;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Leniency;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Pipeline;
import dev.loadstar.internal.graph.fingerprint.Definitions;
import dev.loadstar.internal.graph.fingerprint.ExpressionJson;
import dev.loadstar.internal.plan.rows.Lenient;
import dev.loadstar.internal.state.Published;
import java.util.Optional;

/**
 * A tracked column that is computed in a new way, or was not tracked.
 *
 * @param added whether the table had no values for it
 * @param earlier what gave its stored values, if the input has changed and this can be computed from it
 */
record ColumnEdit(String column, boolean added, Optional<Expression> earlier) {
    /**
     * The expression that a column had under its former name, in the column's present type. It is lenient, since a row that
     * it fails on is a common reason for the edit.
     */
    static Optional<Expression> earlier(Formula column, String former, Published.Basis basis, Pipeline pipeline) {
        return Optional.ofNullable(basis.formulas().get(former))
                .map(ExpressionJson::read)
                .or(() -> recognised(column.value(), basis.tracked().getOrDefault(former, "")))
                .flatMap(old -> Lenient.ofEarlier(old, pipeline))
                .map(old -> Casts.orNull(old, column.value().type()));
    }

    /** An older release stored only a fingerprint, which is enough where the edit wraps the expression in another. */
    private static Optional<Expression> recognised(Expression edited, String fingerprint) {
        return Leniency.parts(edited)
                .filter(part -> Fingerprint.of(Definitions.expression(part)).equals(fingerprint))
                .findFirst();
    }
}
