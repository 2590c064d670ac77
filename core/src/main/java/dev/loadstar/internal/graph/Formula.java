package dev.loadstar.internal.graph;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.model.Place;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A typed expression of the model.
 *
 * @param written its text in the model, for messages
 */
public record Formula(String name, Expression value, String written, Place place) {
    public Column column() {
        return new Column(name, value.type());
    }

    public static List<Column> columns(List<Formula> formulas) {
        return Lists.map(formulas, Formula::column);
    }

    public boolean aggregates() {
        return !Expressions.aggregates(value).isEmpty();
    }

    /** For a timestamp in an hour that the clocks repeat: whether it is in the first or the second {@linkplain Instants#pass pass}. */
    public Formula pass(Expression repeatEnd) {
        return new Formula(name + " is repeated", Instants.pass(repeatEnd), written, place);
    }

    /** For a stored timestamp: the hidden column that has its offsets. */
    public Optional<Formula> offsets(Instants instants) {
        return instants.kept(value)
                .map(kept -> new Formula(Offsets.columnOf(name).name(), kept, written, place));
    }

    public Formula map(UnaryOperator<Expression> change) {
        return with(change.apply(value));
    }

    public Formula with(Expression other) {
        return new Formula(name, other, written, place);
    }
}
