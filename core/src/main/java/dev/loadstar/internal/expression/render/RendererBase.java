package dev.loadstar.internal.expression.render;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.internal.sql.Templates;
import dev.loadstar.type.Type;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What every template is built from. Templates take and give SQL that can stand as an operand, and may repeat an
 * argument freely: {@link #share} keeps that from compounding.
 */
public interface RendererBase {
    Templates templates();

    /** The type as a cast names it. */
    String typeName(Type type);

    /** A value of the given type that raises "loadstar: cause" when a row reaches it, and never earlier. */
    default String fail(String cause, Type type) {
        return cast(fill(Template.FAIL, text("loadstar: " + cause)), type);
    }

    /** A body in which some values have names. Neither is computed for a row that does not reach the whole. */
    default String bind(List<Binding> bindings, String body) {
        String sql = body;
        for (Binding binding : bindings) {
            sql = fill(Template.BIND, binding.name(), binding.value(), sql);
        }
        return sql;
    }

    default String text(String value) {
        return Sql.quoteText(value);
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
        String cast = "cast(" + value + " as " + typeName(type) + ")";
        return type.equals(Type.TEXT) ? fill(Template.COLLATED, cast) : cast;
    }

    /** A result that is NULL where it could not be had, made to fail there unless one of its inputs is NULL. */
    default String orFail(String result, List<String> inputs, String cause, Type type) {
        String given = inputs.stream().map(input -> input + " is not null").collect(Collectors.joining(" and "));
        return fill("coalesce({0}, case when {1} then {2} end)", result, given, fail(cause, type));
    }

    /** This dialect's spelling of a template. */
    default String fill(Template template, Object... arguments) {
        return templates()
                .fill(
                        template,
                        Stream.of(arguments)
                                .map(argument -> Sql.raw(argument.toString()))
                                .toList())
                .toString();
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
