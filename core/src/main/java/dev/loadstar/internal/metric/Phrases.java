package dev.loadstar.internal.metric;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Parser;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.expression.Syntax;
import dev.loadstar.internal.expression.Typer;
import dev.loadstar.internal.expression.time.ClockChanges;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.MetricMistake;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Set;
import java.util.function.Supplier;

/** Types the expressions of metrics and questions, in which {@code current_date} is the day on which they are asked. */
record Phrases(ZoneId timezone, LocalDate today) {
    private static final String TODAY = "current_date";

    /** Adds its warnings to {@code noted}. */
    Expression type(Word text, Type expected, Scope names, Set<String> noted) {
        Scope scope = around(names);
        Expression value = MetricMistake.in(
                text, () -> ClockChanges.follow(Typer.type(Parser.parse(text.text()), scope, expected), scope));
        noted.addAll(Warnings.of(text, scope));
        return value;
    }

    Expression rowCondition(Word text, FactScope fact, Set<String> noted) {
        return condition(
                text,
                fact,
                noted,
                "`where` is tested on each row, so it cannot hold an aggregate. Test a metric in `having`.");
    }

    Expression condition(Word text, Scope scope, Set<String> noted, String againstAggregates) {
        Expression condition = type(text, Type.BOOLEAN, scope, noted);
        if (!Expressions.aggregates(condition).isEmpty()) {
            throw new MetricMistake(text, againstAggregates);
        }
        if (!condition.type().equals(Type.BOOLEAN)) {
            throw new MetricMistake(
                    text, "this must be a condition, such as `amount > 0`, but it gives " + condition.type() + ".");
        }
        return condition;
    }

    Scope around(Scope names) {
        return new Scope() {
            @Override
            public Expression resolve(Name name) {
                try {
                    return names.resolve(name);
                } catch (ExpressionMistake e) {
                    if (name.quoted() || !name.dotted().equalsIgnoreCase(TODAY)) {
                        throw e;
                    }
                    return new Expression.Literal(today, Type.DATE);
                }
            }

            @Override
            public Expression type(Syntax part, Supplier<Expression> usual) {
                return names.type(part, () -> {
                    if (part instanceof Syntax.Invocation call
                            && call.function().equals(MetricScope.TOTAL)) {
                        throw new ExpressionMistake(
                                call.offset(),
                                "total() is part of a metric. Give it a name, as in --metrics 'share=revenue/total(revenue)', and use that.");
                    }
                    return usual.get();
                });
            }

            @Override
            public ZoneId timezone() {
                return timezone;
            }

            @Override
            public boolean hasOffsets(Reference timestamp) {
                return MetricInstants.isStandIn(timestamp) || names.hasOffsets(timestamp);
            }
        };
    }
}
