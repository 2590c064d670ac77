package dev.loadstar.fuzz;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Name;
import dev.loadstar.internal.expression.Parser;
import dev.loadstar.internal.expression.Typer;
import dev.loadstar.spi.backend.Backend;
import dev.loadstar.type.Type;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/** Any text is an expression that every backend can render, or is refused at a place inside it. */
public final class ExpressionTarget {
    static final List<Backend> BACKENDS = ServiceLoader.load(Backend.class).stream()
            .map(ServiceLoader.Provider::get)
            .toList();

    /** By the first letter of a column's name; any other is an integer. */
    private static final Map<Character, Type> TYPES = Map.of(
            'w', Type.TEXT,
            'r', Type.DOUBLE,
            'p', Type.decimal(10, 2),
            'h', Type.decimal(38, 18),
            'y', Type.BOOLEAN,
            'd', Type.DATE,
            'c', Type.TIME,
            'm', Type.TIMESTAMP);

    private ExpressionTarget() {}

    public static void fuzzerTestOneInput(byte[] input) {
        accepts(new String(input, StandardCharsets.UTF_8));
    }

    static boolean accepts(String text) {
        Expression expression;
        try {
            expression = Typer.type(Parser.parse(text), ExpressionTarget::column);
        } catch (ExpressionMistake e) {
            requireInside(e, text);
            return false;
        }
        // As in a plan, aggregates are computed in one query and what is made of them in the next.
        Expression outer = Expressions.replace(
                expression,
                part -> part instanceof Expression.Aggregate
                        ? Optional.of(new Expression.Reference("t", "measured", part.type()))
                        : Optional.empty());
        for (Backend backend : BACKENDS) {
            Expressions.aggregates(expression)
                    .forEach(aggregate -> aggregate.arguments().forEach(backend.dialect()::render));
            backend.dialect().render(outer);
        }
        return true;
    }

    static void requireInside(ExpressionMistake mistake, String text) {
        if (mistake.offset() < 0 || mistake.offset() > text.length()) {
            throw new AssertionError("the mistake is placed outside the text, at " + mistake.offset(), mistake);
        }
    }

    private static Expression column(Name name) {
        if (name.name().isEmpty() || name.name().startsWith("u")) {
            throw new ExpressionMistake(name.offset(), "unknown column");
        }
        return new Expression.Reference(
                "t", name.name(), TYPES.getOrDefault(name.name().charAt(0), Type.INTEGER));
    }
}
