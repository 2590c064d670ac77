package dev.loadstar.internal.expression.time;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.expression.Syntax;
import dev.loadstar.internal.expression.Typer;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.stream.Stream;

/** Finds the ranges of timestamps that end at a bare date, and so leave out that day but for its midnight. */
public final class MidnightBounds {
    private MidnightBounds() {}

    /** The timestamps that are so bounded, in an expression that has no mistake. */
    public static List<Expression> in(Syntax syntax, Scope scope) {
        return find(syntax, scope).distinct().toList();
    }

    /** Whether a text that is read as a timestamp has no time of day. */
    public static boolean isBareDate(String text) {
        return !text.contains(":");
    }

    // Typing makes a timestamp of the date, so only the syntax tells it from a midnight that was meant.
    private static Stream<Expression> find(Syntax syntax, Scope scope) {
        if (syntax instanceof Syntax.Conversion conversion) {
            return find(conversion.operand(), scope);
        }
        if (syntax instanceof Syntax.Invocation call) {
            return call.arguments().stream().flatMap(part -> find(part, scope));
        }
        if (!(syntax instanceof Syntax.Operation operation)) {
            return Stream.empty();
        }
        List<Syntax> parts = operation.operands();
        Stream<Expression> own = switch (operation.operator()) {
            case "<=" -> bounded(parts.get(0), parts.get(1), scope);
            case ">=" -> bounded(parts.get(1), parts.get(0), scope);
            case "between" -> bounded(parts.get(0), parts.get(2), scope);
            default -> Stream.empty();
        };
        return Stream.concat(own, parts.stream().flatMap(part -> find(part, scope)));
    }

    private static Stream<Expression> bounded(Syntax subject, Syntax end, Scope scope) {
        Expression moment = Typer.type(subject, scope);
        Expression bound = Typer.type(end, scope);
        boolean bare = bound.type().equals(Type.DATE)
                || (bound instanceof Expression.Literal literal
                        && literal.value() instanceof String text
                        && isBareDate(text));
        return bare && hasTimeOfDay(moment) ? Stream.of(moment) : Stream.empty();
    }

    private static boolean hasTimeOfDay(Expression moment) {
        boolean wholeDays = moment instanceof Expression.Dated dated
                && dated.action() == Expression.Dated.Action.TRUNCATE
                && !dated.part().isOfClock();
        return moment.type().equals(Type.TIMESTAMP) && !wholeDays && !(moment instanceof Expression.Literal);
    }
}
