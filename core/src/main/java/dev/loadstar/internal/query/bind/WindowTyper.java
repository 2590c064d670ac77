package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Aggregates;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.expression.Syntax;
import dev.loadstar.internal.expression.Typer;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.internal.query.WindowCall.Function;
import dev.loadstar.internal.query.bind.ClauseScope.Clause;
import dev.loadstar.internal.query.parse.QuerySyntax;
import dev.loadstar.internal.query.parse.WindowSyntax;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Types the window functions of one {@code select}. */
record WindowTyper(Context context, ClauseScope scope, Map<String, WindowSyntax> named) {
    private static final List<Function> BY_NAME =
            Lists.filter(List.of(Function.values()), function -> function != Function.AGGREGATE);

    Expression type(QuerySyntax.Windowed written) {
        Syntax.Invocation call = written.call();
        Function function = function(call);
        if (written.skipsNulls() && !function.picksValue()) {
            throw new ExpressionMistake(
                    call.offset(), "Only lag, lead, first_value and last_value take 'ignore nulls'. Remove it here.");
        }
        WindowSyntax window = writtenOut(written.window(), named.size());
        if (window.frame().isPresent() && !function.hasFrame()) {
            throw new ExpressionMistake(
                    window.frame().get().offset(),
                    "'" + function + "' sees its whole partition, and takes no frame. Remove it.");
        }
        Over over = Over.ordered(
                Lists.map(window.partition(), this::value),
                Lists.map(
                        window.order(),
                        sort -> new SortKey(value(sort.value()), sort.descending(), sort.nullsFirst())));
        return switch (function) {
            case ROW_NUMBER, RANK, DENSE_RANK -> {
                arguments(call, 0, 0, "");
                yield context.window(WindowCall.of(function, over));
            }
            case NTILE ->
                context.window(WindowCall.of(
                        function,
                        over,
                        Logic.number(
                                Frames.count(scope, arguments(call, 1, 1, "4").get(0), 1))));
            case LAG, LEAD -> neighbour(function, written, over);
            case FIRST_VALUE, LAST_VALUE ->
                new Frames(context, scope)
                        .over(
                                new WindowCall(
                                        function,
                                        List.of(value(arguments(call, 1, 1, "x").get(0))),
                                        written.skipsNulls(),
                                        over),
                                window.frame());
            case AGGREGATE ->
                new Frames(context, scope).over(WindowCall.of(scope.windowed(call), over), window.frame());
            case ALLOCATE -> allocation(arguments(call, 2, 2, "total, weight"), over);
        };
    }

    private static Function function(Syntax.Invocation call) {
        if (Aggregates.exists(call.function())) {
            return Function.AGGREGATE;
        }
        if (call.distinct()) {
            throw new ExpressionMistake(call.offset(), "'" + call.function() + "' takes no 'distinct'. Remove it.");
        }
        return BY_NAME.stream()
                .filter(function -> function.toString().equals(call.function()))
                .findFirst()
                .orElseThrow(() -> new ExpressionMistake(
                        call.offset(),
                        "There is no window function " + Values.show(call.function())
                                + ". Those that take 'over' are the aggregates and "
                                + String.join(", ", Lists.map(BY_NAME, Function::toString)) + "."));
    }

    /** With what it takes from the named window that it builds on. */
    private WindowSyntax writtenOut(WindowSyntax window, int mostSteps) {
        if (window.base().isEmpty()) {
            return window;
        }
        Name name = window.base().get();
        WindowSyntax defined = named.get(name.name());
        if (defined == null || mostSteps == 0) {
            throw new ExpressionMistake(
                    name.offset(),
                    defined == null
                            ? "There is no window " + Values.show(name.name())
                                    + ". Define it with `window name as (...)` before 'order by'."
                            : "The window " + Values.show(name.name())
                                    + " builds on itself, or on too many others. Write it out.");
        }
        WindowSyntax base = writtenOut(defined, Math.min(mostSteps, 50) - 1);
        if (!window.partition().isEmpty()
                || (!window.order().isEmpty() && !base.order().isEmpty())
                || (window.frame().isPresent() && base.frame().isPresent())) {
            throw new ExpressionMistake(
                    name.offset(),
                    "A window can add to " + Values.show(name.name())
                            + " only the order or the frame that it lacks. Write this one out.");
        }
        return new WindowSyntax(
                Optional.empty(),
                base.partition(),
                Lists.concat(base.order(), window.order()),
                window.frame().or(base::frame));
    }

    private static List<Syntax> arguments(Syntax.Invocation call, int least, int most, String parameters) {
        int size = call.arguments().size();
        if (size < least || size > most) {
            throw new ExpressionMistake(
                    call.offset(),
                    "'" + call.function() + "' cannot take " + Counts.of(size, "argument") + ". Write "
                            + call.function() + "(" + parameters + ") over (...).");
        }
        return call.arguments();
    }

    private Expression value(Syntax syntax) {
        return scope.value(syntax, Clause.WINDOW);
    }

    /** {@code lag} or {@code lead}. The default is for a row that has no such neighbour, not for one whose neighbour has NULL. */
    private Expression neighbour(Function function, QuerySyntax.Windowed written, Over over) {
        List<Syntax> arguments = arguments(written.call(), 1, 3, "x, rows, default");
        long rows = arguments.size() > 1 ? Frames.count(scope, arguments.get(1), 0) : 1;
        List<Syntax> choices =
                arguments.size() > 2 ? List.of(arguments.get(0), arguments.get(2)) : arguments.subList(0, 1);
        List<Expression> values = Typer.inOneType(
                function.toString(), Lists.map(choices, this::value), Lists.map(choices, Syntax::offset));
        if (rows == 0) {
            return values.get(0);
        }
        Expression found = context.window(
                new WindowCall(function, List.of(values.get(0), Logic.number(rows)), written.skipsNulls(), over));
        if (values.size() == 1) {
            return found;
        }
        Expression witness = written.skipsNulls()
                ? found
                : context.window(WindowCall.of(function, over, Logic.number(1), Logic.number(rows)));
        return Logic.choice(Logic.isNull(witness), values.get(1), found);
    }

    /** The split is made in whole units of the total's last place. */
    private Expression allocation(List<Syntax> arguments, Over over) {
        Expression total = exact(arguments.get(0));
        Expression weight = exact(arguments.get(1));
        int places = total.type().scale();
        Expression units = context.window(WindowCall.of(
                Function.ALLOCATE,
                over,
                Logic.units(total, places),
                Logic.units(weight, weight.type().scale())));
        Literal unit = new Literal(BigDecimal.valueOf(1, places), Type.decimal(Math.max(1, places), places));
        return Expressions.cast(
                places == 0 ? units : Snippet.compile("units * unit", Map.of("units", units, "unit", unit)),
                total.type());
    }

    private Expression exact(Syntax syntax) {
        Expression number = value(syntax);
        if (!number.type().isNumber() || number.type().equals(Type.DOUBLE)) {
            throw new ExpressionMistake(
                    syntax.offset(),
                    "'allocate' needs a decimal or an integer, but this is " + number.type()
                            + ". Write cast(x as decimal(12,2)).");
        }
        return number;
    }
}
