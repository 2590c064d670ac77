package dev.loadstar.internal.expression.render;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What every template is built from. Templates take and give SQL that can stand as an operand, and may repeat an
 * argument freely: {@link #share} keeps that from compounding.
 */
public interface Basics {
    /** The type as a cast names it. */
    String typeName(Type type);

    /** A value of the given type that raises "loadstar: cause" when a row reaches it, and never earlier. */
    String fail(String cause, Type type);

    /** How a body refers to the value that {@link #bind} gives this name. */
    default String variable(String name) {
        return name + ".v";
    }

    /** A body in which a value has a name. Neither is computed for a row that does not reach the whole. */
    String bind(String name, String value, String body);

    /** The same for any number of values, for an engine that must be told their types. */
    default String bind(List<Binding> bindings, String body) {
        String sql = body;
        for (Binding binding : bindings) {
            sql = bind(binding.name(), binding.value(), sql);
        }
        return sql;
    }

    default String text(String value) {
        return "'" + value.replace("'", "''") + "'";
    }

    default String literal(@Nullable Object value, Type type) {
        if (value == null) {
            return cast("null", type);
        }
        if (value instanceof String text) {
            return text(text);
        }
        if (value instanceof Boolean) {
            return value.toString();
        }
        return cast(value instanceof Long ? value.toString() : "'" + Values.format(value) + "'", type);
    }

    default String real(double value) {
        return literal(value, Type.DOUBLE);
    }

    /** The engine's own cast. */
    default String cast(String value, Type type) {
        return "cast(" + value + " as " + typeName(type) + ")";
    }

    default String nullIf(String value, String unwanted) {
        return fill("nullif({0}, {1})", value, unwanted);
    }

    /** Integer division toward zero, by a divisor that is not zero. */
    default String quotient(String dividend, String divisor) {
        return fill("({0} / {1})", dividend, divisor);
    }

    /** A result that is NULL where it could not be had, made to fail there unless one of its inputs is NULL. */
    default String orFail(String result, List<String> inputs, String cause, Type type) {
        String given = inputs.stream().map(input -> input + " is not null").collect(Collectors.joining(" and "));
        return fill("coalesce({0}, case when {1} then {2} end)", result, given, fail(cause, type));
    }

    /** Puts each argument where the template has its number in braces. Arguments are not searched for braces. */
    default String fill(String template, Object... arguments) {
        StringBuilder sql = new StringBuilder();
        int done = 0;
        for (int open = template.indexOf('{'); open >= 0; open = template.indexOf('{', done)) {
            sql.append(template, done, open).append(arguments[template.charAt(open + 1) - '0']);
            done = open + "{0}".length();
        }
        return sql.append(template, done, template.length()).toString();
    }

    /** Applies a template to values that it always computes, naming each long one that it would repeat. */
    default String share(List<String> values, List<Type> types, Function<List<String>, String> template) {
        return Sharing.apply(this, values, types, template);
    }

    /** The same for values of one type. */
    default String share(List<String> values, Type type, Function<List<String>, String> template) {
        return share(values, Collections.nCopies(values.size(), type), template);
    }

    /** The value of a literal that is not NULL. */
    static <T> Optional<T> constant(Expression expression, Class<T> kind) {
        return expression instanceof Literal literal
                ? Optional.ofNullable(literal.value()).map(kind::cast)
                : Optional.empty();
    }
}
