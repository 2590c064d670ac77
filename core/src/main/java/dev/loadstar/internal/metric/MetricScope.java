package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Aggregates;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.expression.Syntax;
import dev.loadstar.internal.expression.Typer;
import dev.loadstar.internal.expression.time.ClockChanges;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The names in a metric's value, and its calls of {@code total()}.
 *
 * @param aggregates types the call of an aggregate, given the usual way to do that
 * @param overMeasures turns a typed value into one over measures
 */
record MetricScope(
        Metrics metrics,
        Scope names,
        BiFunction<Syntax, Supplier<Expression>, Expression> aggregates,
        UnaryOperator<Expression> overMeasures)
        implements Scope {
    static final String TOTAL = "total";

    @Override
    public Expression resolve(Name name) {
        return names.resolve(name);
    }

    @Override
    public boolean hasOffsets(Reference timestamp) {
        return names.hasOffsets(timestamp);
    }

    @Override
    public Expression type(Syntax part, Supplier<Expression> usual) {
        if (!(part instanceof Syntax.Invocation call)) {
            return usual.get();
        }
        if (call.function().equals(TOTAL)) {
            return total(call);
        }
        return Aggregates.exists(call.function()) ? aggregates.apply(call, usual) : usual.get();
    }

    private Expression total(Syntax.Invocation call) {
        List<Syntax> arguments = call.arguments();
        if (arguments.isEmpty() || call.distinct()) {
            throw new ExpressionMistake(
                    call.offset(),
                    "Write total(metric), or total(metric, column, ...) for a total within each value of some columns.");
        }
        List<Name> columns = Lists.map(arguments.subList(1, arguments.size()), argument -> {
            if (argument instanceof Syntax.Named named) {
                return named.name();
            }
            throw new ExpressionMistake(
                    argument.offset(), "After its metric, total() takes columns, such as date.year.");
        });
        Scope scope = metrics.phrases().around(this);
        Expression value = overMeasures.apply(ClockChanges.follow(Typer.type(arguments.get(0), scope), scope));
        if (Expressions.references(value).isEmpty()) {
            throw new ExpressionMistake(arguments.get(0).offset(), "total() takes a metric, such as total(revenue).");
        }
        return metrics.measures()
                .map(
                        value,
                        measure -> measure.totalBy(new LinkedHashSet<>(
                                Lists.map(columns, metrics.scope(measure.rows().fact())::resolve))));
    }
}
