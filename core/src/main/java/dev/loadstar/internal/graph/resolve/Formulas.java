package dev.loadstar.internal.graph.resolve;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Parser;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.expression.Typer;
import dev.loadstar.internal.expression.time.ClockChanges;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.model.Definition;
import dev.loadstar.internal.model.Mistakes;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Types the model's expressions in one scope. A mistake is recorded, and gives an empty result. */
final class Formulas {
    /** Thrown by a scope for a name whose own mistake has been reported, so that its uses add none. */
    static final class AlreadyReported extends RuntimeException {}

    private final Scope scope;
    private final Mistakes mistakes;

    Formulas(Scope scope, Mistakes mistakes) {
        this.scope = scope;
        this.mistakes = mistakes;
    }

    /** For a table whose input is unknown. */
    static Formulas syntaxOnly(Mistakes mistakes) {
        return new Formulas(
                name -> {
                    throw new AlreadyReported();
                },
                mistakes);
    }

    /** The same in a scope that adds to this one. */
    Formulas within(UnaryOperator<Scope> wider) {
        return new Formulas(wider.apply(scope), mistakes);
    }

    /** A name on its own, which may be a keyword or hold spaces. */
    Optional<Formula> named(Word name) {
        return attempt(name.text(), name, () -> scope.resolve(new Name(Optional.empty(), name.text(), true, 0)));
    }

    /** An expression that may hold aggregates. */
    Optional<Formula> any(String name, Word text, Type expected) {
        return attempt(name, text, () -> follow(Typer.type(Parser.parse(text.text()), scope, expected)));
    }

    /** The same without the rewrite for clock changes, which must come last: for a {@code let}, or a join's condition. */
    Optional<Formula> asWritten(String name, Word text, Type expected) {
        return attempt(name, text, () -> Typer.type(Parser.parse(text.text()), scope, expected));
    }

    Expression follow(Expression expression) {
        return ClockChanges.follow(expression, scope);
    }

    Instants instants() {
        return new Instants(scope);
    }

    /** An expression over one row. */
    Optional<Formula> ofRow(String name, Word text, Type expected) {
        return any(name, text, expected).filter(this::isOfRow);
    }

    Optional<Formula> column(Definition column) {
        if (!column.readable()) {
            return Optional.empty();
        }
        return column.value().isEmpty()
                ? named(column.name())
                : any(column.name().text(), column.value().get(), Type.TEXT);
    }

    Optional<Formula> rule(Definition rule) {
        return rule.value()
                .flatMap(text -> ofRow(rule.name().text(), text, Type.BOOLEAN))
                .filter(this::isCondition);
    }

    /** A condition that may hold aggregates. */
    Optional<Formula> condition(String name, Word text) {
        return any(name, text, Type.BOOLEAN).filter(this::isCondition);
    }

    private Optional<Formula> attempt(String name, Word text, Supplier<Expression> typing) {
        try {
            return Optional.of(new Formula(name, typing.get(), text.text().strip(), text.place()));
        } catch (ExpressionMistake e) {
            mistakes.add(text.placeOf(e.offset()), String.valueOf(e.getMessage()));
            return Optional.empty();
        } catch (AlreadyReported e) {
            return Optional.empty();
        }
    }

    boolean isOfRow(Formula formula) {
        return holds(
                Expressions.aggregates(formula.value()).isEmpty(),
                formula,
                "is computed for each row, so it cannot hold an aggregate. Aggregates belong in a fact's columns and roles, and in `checks`.");
    }

    private boolean isCondition(Formula formula) {
        return holds(
                formula.value().type().equals(Type.BOOLEAN),
                formula,
                "must be a condition, such as `amount > 0`, but it gives "
                        + formula.value().type() + ".");
    }

    private boolean holds(boolean condition, Formula formula, String otherwise) {
        if (!condition) {
            mistakes.add(formula.place(), "'" + formula.name() + "' " + otherwise);
        }
        return condition;
    }
}
