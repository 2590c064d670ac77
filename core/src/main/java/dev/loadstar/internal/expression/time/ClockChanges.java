package dev.loadstar.internal.expression.time;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.DatePart;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Dated;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Rewrites an expression so that it compares and subtracts instants where a clock change lies between them. Timestamps
 * that came without an offset go by the clock, as they are written.
 */
public record ClockChanges(Instants instants) {
    private static final Set<Operator> COMPARISONS = EnumSet.range(Operator.EQUAL, Operator.DISTINCT);

    public static Expression follow(Expression expression, Scope scope) {
        Instants instants = new Instants(scope);
        return instants.vary() ? new ClockChanges(instants).follow(expression) : expression;
    }

    private Expression follow(Expression expression) {
        List<Expression> arguments = Lists.map(Expressions.children(expression), this::follow);
        Expression node = Expressions.withChildren(expression, arguments);
        if (node instanceof Aggregate aggregate && aggregate.picksRow()) {
            List<Expression> inOrder = new ArrayList<>(arguments);
            inOrder.addAll(1, instants.steady(arguments.get(1)).stream().toList());
            return new Aggregate(aggregate.kind(), inOrder, aggregate.type());
        }
        if (node instanceof Aggregate aggregate && !arguments.isEmpty()) {
            return instants.repeatEnd(arguments.get(0))
                    .map(end -> aggregate(aggregate, end))
                    .orElse(node);
        }
        if (node instanceof Dated dated
                && dated.action() == Dated.Action.DIFFERENCE
                && dated.part().isOfClock()) {
            long unit = dated.part() == DatePart.MICROSECOND
                    ? 1
                    : dated.part() == DatePart.MILLISECOND ? 1000 : dated.part().seconds() * 1_000_000;
            return acrossChange(node, micros -> Snippet.compile("div(micros, " + unit + ")", Map.of("micros", micros)));
        }
        if (!(node instanceof Call call)) {
            return node;
        }
        if (COMPARISONS.contains(call.operator())) {
            return compare(call.operator(), arguments.get(0), arguments.get(1));
        }
        boolean chooses =
                EnumSet.of(Operator.NULLIF, Operator.LEAST, Operator.GREATEST).contains(call.operator());
        Stream<Expression> offsets = arguments.stream().flatMap(one -> instants.offset(one).stream());
        return chooses && offsets.count() > 1 ? choose(call) : node;
    }

    private Expression compare(Operator operator, Expression left, Expression right) {
        return acrossChange(
                new Call(operator, List.of(left, right), Type.BOOLEAN),
                micros -> new Call(operator, List.of(new Literal(0L, Type.INTEGER), micros), Type.BOOLEAN));
    }

    /** A function of two timestamps, worked out from the microseconds between them where their offsets differ. */
    private Expression acrossChange(Expression byClock, UnaryOperator<Expression> ofElapsed) {
        List<Expression> sides = Expressions.children(byClock);
        Optional<Expression> first = instants.offset(sides.get(0));
        Optional<Expression> second = first.flatMap(any -> instants.offset(sides.get(1)));
        if (first.isEmpty() || second.isEmpty()) {
            return byClock;
        }
        Expression elapsed = Snippet.compile(
                "date_diff('microsecond', a, b) - (second - first) * 1000000",
                Map.of("a", sides.get(0), "b", sides.get(1), "first", first.get(), "second", second.get()));
        Expression exact = ofElapsed.apply(elapsed);
        return Snippet.compile(
                "case when first <> second then exact else by_clock end",
                Map.of("first", first.get(), "second", second.get(), "exact", exact, "by_clock", byClock));
    }

    /** {@code nullif}, {@code least} and {@code greatest}, as the comparisons that they stand for. */
    private Expression choose(Call call) {
        List<Expression> values = call.arguments();
        if (call.operator() == Operator.NULLIF) {
            return Snippet.compile(
                    "case when same then null else one end",
                    Map.of("same", compare(Operator.EQUAL, values.get(0), values.get(1)), "one", values.get(0)));
        }
        Operator beats = call.operator() == Operator.LEAST ? Operator.LESS_OR_EQUAL : Operator.GREATER_OR_EQUAL;
        List<Expression> arms = new ArrayList<>();
        for (int i = 0; i < values.size() - 1; i++) {
            Expression one = values.get(i);
            List<Expression> wins = new ArrayList<>(List.of(Snippet.compile("one is not null", Map.of("one", one))));
            values.subList(i + 1, values.size())
                    .forEach(other -> wins.add(
                            Snippet.compile("coalesce(beats, true)", Map.of("beats", compare(beats, one, other)))));
            arms.addAll(List.of(new Call(Operator.AND, wins, Type.BOOLEAN), one));
        }
        arms.add(values.get(values.size() - 1));
        return new Call(Operator.CASE, arms, Type.TIMESTAMP);
    }

    /** Local times sort correctly within second passes, and outside them, so the two are aggregated apart and then combined. */
    private static Expression aggregate(Aggregate aggregate, Expression repeatEnd) {
        Map<String, Expression> row = Map.of("t", aggregate.argument().orElseThrow(), "ends", repeatEnd);
        Map<String, Expression> names = Map.of(
                "usual", over(aggregate, Snippet.compile("case when ends is null then t end", row)),
                "repeated", over(aggregate, Snippet.compile("case when ends is not null then t end", row)),
                "ends", over(aggregate, repeatEnd));
        return switch (aggregate.kind()) {
            case COUNT_DISTINCT -> Snippet.compile("usual + repeated", names);
            case MIN ->
                Snippet.compile("case when repeated is null or usual < ends then usual else repeated end", names);
            case MAX ->
                Snippet.compile("case when repeated is null or usual >= ends then usual else repeated end", names);
            default -> aggregate;
        };
    }

    private static Expression over(Aggregate aggregate, Expression argument) {
        return Expressions.withChildren(aggregate, List.of(argument));
    }
}
