package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Doubles;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.render.RendererBase;
import dev.loadstar.internal.sql.Templates;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Expressions in SQLite's SQL. They run on a connection that has {@link SqliteFunctions}. */
final class SqliteExpressions implements SqliteNumbers, SqliteDates {
    private static final Map<Operator, String> SYMBOLS =
            Map.of(Operator.ADD, "+", Operator.SUBTRACT, "-", Operator.MULTIPLY, "*");

    /** Each field after the first doubles the native SQL that finds it. */
    private static final int NATIVE_FIELDS = 3;

    /** An integer that overflows stays a double through further arithmetic, so one check serves a whole run. */
    @Override
    public String sql(Expression expression) {
        return isIntegerArithmetic(expression)
                ? share(List.of(unchecked(expression)), Type.INTEGER, shared -> checkedInteger(shared.get(0)))
                : SqliteNumbers.super.sql(expression);
    }

    private static boolean isIntegerArithmetic(Expression expression) {
        return expression instanceof Call call
                && call.type().equals(Type.INTEGER)
                && SYMBOLS.containsKey(call.operator());
    }

    private String unchecked(Expression expression) {
        if (!isIntegerArithmetic(expression)) {
            return sql(expression);
        }
        Call call = (Call) expression;
        return fill(
                "({0} {1} {2})",
                unchecked(call.arguments().get(0)),
                Objects.requireNonNull(SYMBOLS.get(call.operator())),
                unchecked(call.arguments().get(1)));
    }

    @Override
    public Templates templates() {
        return SqliteDialect.TEMPLATES;
    }

    @Override
    public String typeName(Type type) {
        return switch (type.kind()) {
            case INTEGER, BOOLEAN -> "integer";
            case DECIMAL, DOUBLE -> "real";
            case TEXT, DATE, TIME, TIMESTAMP -> "text";
        };
    }

    @Override
    public String fail(String cause, Type type) {
        return fill("loadstar_fail({0})", text(cause));
    }

    @Override
    public String literal(@Nullable Object value, Type type) {
        if (value == null) {
            return "null";
        }
        if (value instanceof Boolean truth) {
            return cast(truth ? "1" : "0", type);
        }
        if (value instanceof Long) {
            // A bare integer in GROUP BY or ORDER BY would mean a column's position.
            return cast(value.toString(), type);
        }
        if (value instanceof BigDecimal decimal) {
            return SqliteCodec.holds(decimal)
                    ? real(Doubles.nearest(decimal))
                    : fail(SqliteCodec.tooLong(decimal), type);
        }
        if (value instanceof Double number) {
            return number < 0 ? "(" + number + ")" : Double.toString(Math.abs(number));
        }
        return text(Values.format(value));
    }

    @Override
    public String instant(String text, ZoneId zone) {
        return fill("loadstar_instant({0}, {1})", text, text(zone.getId()));
    }

    @Override
    public String parse(String text, Expression.Cast cast) {
        String inJava = castInJava(text, cast);
        if (cast.type().equals(Type.INTEGER)) {
            return fill(
                    "case when cast(cast({0} as integer) as text) = {0} then cast({0} as integer) else {1} end",
                    text, inJava);
        }
        if (cast.type().hasDate()) {
            String function = cast.type().equals(Type.DATE) ? "date" : "datetime";
            // A modifier makes SQLite work the moment out again, which turns 24:00 and 30 February into other text.
            return fill(
                    "case when {2}({0}, '+0 days') = {0} and {0} >= '0001' then {0} else {1} end",
                    text, inJava, function);
        }
        return inJava;
    }

    @Override
    public String format(String value, Type type) {
        if (type.kind() != Type.Kind.DECIMAL) {
            return value;
        }
        return fill(
                "case when abs({0}) < {1} then printf('%.{2}f', {0} + 0.0) else loadstar_cast({0}, '{3}', 'text', 'STRICT') end",
                value, real(quickLimit(type.scale())), type.scale(), type);
    }

    @Override
    public String extremeOf(String function, List<String> values, Type type) {
        return inPairs(
                values, type, (function.equals("least") ? "min" : "max") + "(coalesce({0}, {1}), coalesce({1}, {0}))");
    }

    /** SQLite's own functions know ASCII alone. */
    @Override
    public String changeCase(String text, boolean upper) {
        return fill(
                "case when length({0}) < octet_length({0}) then loadstar_{1}({0}) else {1}({0}) end",
                text, upper ? "upper" : "lower");
    }

    @Override
    public String capitalize(String text) {
        return fill("loadstar_initcap({0})", text);
    }

    /** SQLite has no patterns, so the function gets the arguments as they were written. */
    @Override
    public String search(Call call, String text) {
        List<String> written =
                Lists.map(call.arguments().subList(1, call.arguments().size()), this::sql);
        return fill(
                "loadstar_{0}({1}, {2})",
                call.operator().name().toLowerCase(Locale.ROOT), text, String.join(", ", written));
    }

    @Override
    public String splitPart(Call call, String text, String delimiter, String written) {
        long n = RendererBase.constant(call.arguments().get(2), Long.class).orElse(0L);
        boolean oneCharacter = RendererBase.constant(call.arguments().get(1), String.class)
                        .orElse("")
                        .length()
                == 1;
        if (!oneCharacter || n < 1 || n > NATIVE_FIELDS) {
            return SqliteNumbers.super.splitPart(call, text, delimiter, written);
        }
        String rest = fill("({0} || {1})", text, delimiter);
        for (int skipped = 1; skipped < n; skipped++) {
            rest = fill("substr({0}, instr({0}, {1}) + 1)", rest, delimiter);
        }
        return fill("substr({0}, 1, instr({0}, {1}) - 1)", rest, delimiter);
    }

    /** With nothing to look for, SQLite overlooks a replacement that is NULL. */
    @Override
    public String replace(Call call, String text, String old, String replacement) {
        String replaced = SqliteNumbers.super.replace(call, text, old, replacement);
        return isFilled(call.arguments().get(1))
                ? replaced
                : fill("case when {0} is not null then {1} end", replacement, replaced);
    }

    /** GLOB heeds letter case whatever the connection's settings, which LIKE does not. */
    @Override
    public String like(Call call, String text, String pattern) {
        String glob = RendererBase.constant(call.arguments().get(1), String.class)
                .map(written -> translateLike(
                        written,
                        escape(call),
                        point -> point == '%' ? "*" : "?",
                        point -> Character.toString(point).replaceAll("[\\[*?]", "[$0]")))
                .orElseGet(() -> fill(
                        "replace(replace(replace(replace(replace({0}, '[', '[[]'), '*', '[*]'), '?', '[?]'), '%', '*'), '_', '?')",
                        pattern));
        return fill("({0} glob {1})", text, glob);
    }
}
