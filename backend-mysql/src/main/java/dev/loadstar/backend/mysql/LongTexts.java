package dev.loadstar.backend.mysql;

import static dev.loadstar.backend.mysql.MysqlSession.LONGEST_TEXT;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.render.Renderer;
import dev.loadstar.internal.expression.render.RendererBase;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;

/** Fails on a text that the server computes and could not sort. {@link RowStream} does so for those that are loaded. */
record LongTexts(Renderer engine) {
    /** More than any number or time takes as text. */
    private static final int LONGEST_OTHER_VALUE = 400;

    /** A text is computed a second time, for its length, only in a row whose columns are long enough to matter. */
    String checked(Expression expression, String sql) {
        if (!expression.type().equals(Type.TEXT)
                || expression instanceof Expression.Literal
                || longest(expression, LONGEST_TEXT) <= LONGEST_TEXT) {
            return sql;
        }
        int harmless = LONGEST_TEXT;
        while (harmless > 0 && longest(expression, harmless) > LONGEST_TEXT) {
            harmless /= 2;
        }
        String beyond = ") > " + harmless;
        String suspect = harmless == 0 || expression instanceof Expression.Aggregate
                ? "true"
                : Expressions.references(expression).stream()
                        .filter(column -> column.type().equals(Type.TEXT))
                        .map(column -> "length(" + engine.sql(column) + beyond)
                        .collect(Collectors.joining(" or "));
        return checked(sql, suspect, "a computed text", "Cut it with substr");
    }

    /** The same for a column of a user's query or table. */
    String checkedColumn(String sql) {
        return checked(sql, "true", "a text", "Cut it with substr, or name its column under `exclude`");
    }

    private String checked(String sql, String suspect, String what, String advice) {
        String cause = what + " has more than " + LONGEST_TEXT + " characters, which the mysql backend cannot sort. ";
        return engine.fill(
                "case when ({1}) and char_length({0}) > {2} then {3} else {0} end",
                sql, suspect, LONGEST_TEXT, engine.fail(cause + advice, Type.TEXT));
    }

    /** The most characters that a value can have, if no column has more than so many. A double does not overflow. */
    private static double longest(Expression value, int ofColumns) {
        if (!value.type().equals(Type.TEXT)) {
            return 0;
        }
        if (value instanceof Expression.Reference) {
            return ofColumns;
        }
        if (value instanceof Expression.Aggregate joined && joined.kind() == Expression.Aggregate.Kind.STRING_AGG) {
            return Long.MAX_VALUE;
        }
        if (value instanceof Expression.Cast cast && !cast.operand().type().equals(Type.TEXT)) {
            return LONGEST_OTHER_VALUE;
        }
        List<Expression> parts = Expressions.children(value);
        double[] each =
                parts.stream().mapToDouble(part -> longest(part, ofColumns)).toArray();
        double greatest = DoubleStream.of(each)
                .max()
                .orElse(RendererBase.constant(value, String.class).orElse("").length());
        if (!(value instanceof Expression.Call call)) {
            return greatest;
        }
        return switch (call.operator()) {
            case CONCATENATE -> DoubleStream.of(each).sum();
            case MD5, SHA256 -> LONGEST_OTHER_VALUE;
            case REGEXP_EXTRACT -> each[0];
            case REPLACE, REGEXP_REPLACE -> Math.min(each[0] * Math.max(1, each[2]), Long.MAX_VALUE);
            case LPAD, RPAD ->
                RendererBase.constant(parts.get(1), Long.class).orElse((long) Expressions.LONGEST_PADDING);
            default -> greatest;
        };
    }
}
