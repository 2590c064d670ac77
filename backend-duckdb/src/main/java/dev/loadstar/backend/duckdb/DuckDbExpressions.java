package dev.loadstar.backend.duckdb;

import dev.loadstar.internal.expression.Casts;
import dev.loadstar.internal.expression.DatePart;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.pattern.Spelling;
import dev.loadstar.internal.expression.render.CaseExceptions;
import dev.loadstar.internal.expression.render.PatternCasts;
import dev.loadstar.internal.expression.render.Renderer;
import dev.loadstar.internal.expression.render.RendererBase;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.internal.sql.Templates;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Expressions in DuckDB's SQL.
 *
 * @param smallNumbers whether decimals keep the width that DuckDB gives them, and fail beyond it
 */
record DuckDbExpressions(boolean smallNumbers) implements Renderer, PatternCasts {
    /** The widest decimal that DuckDB computes in 64 bits, and does not widen by itself. */
    private static final int NARROW_DIGITS = 18;

    @Override
    public Templates templates() {
        return DuckDbDialect.TEMPLATES;
    }

    @Override
    public String typeName(Type type) {
        return type.equals(Type.INTEGER) ? "bigint" : type.toString();
    }

    @Override
    public String literal(@Nullable Object value, Type type) {
        boolean narrows = smallNumbers
                && type.precision() > NARROW_DIGITS
                && value instanceof BigDecimal number
                && Math.max(number.precision(), number.scale()) <= NARROW_DIGITS;
        return Renderer.super.literal(value, narrows ? Type.decimal(NARROW_DIGITS, type.scale()) : type);
    }

    /** A table's scan tests its own form of this sooner. */
    @Override
    public String sql(Expression expression) {
        if (expression instanceof Call not
                && not.operator() == Operator.NOT
                && not.arguments().get(0) instanceof Call like
                && like.operator() == Operator.LIKE
                && like.arguments().size() == 2) {
            return fill(
                    "({0} not like {1})",
                    sql(like.arguments().get(0)), sql(like.arguments().get(1)));
        }
        return Renderer.super.sql(expression);
    }

    /** A long IN list becomes a join too, and so does {@code list_contains}. */
    @Override
    public String in(Call call, String value, String list) {
        if (!Expressions.canFailWithin(call)) {
            return Renderer.super.in(call, value, list);
        }
        String template = "case when {0} is not null then list_position([{1}], {0}) is not null end";
        return share(List.of(value), call.arguments().get(0).type(), shared -> fill(template, shared.get(0), list));
    }

    /** DuckDB fails on the least integer over -1, although the remainder is 0. */
    @Override
    public String remainder(Call call, String dividend, String divisor) {
        boolean known =
                RendererBase.constant(call.arguments().get(1), Long.class).orElse(-1L) != -1;
        return Renderer.super.remainder(
                call, dividend, known ? divisor : fill("case when {0} = -1 then 1 else {0} end", divisor));
    }

    @Override
    public String decimalArithmetic(Call call, String symbol, String left, String right) {
        Type type = call.type();
        if (smallNumbers) {
            return fill("({0} {1} {2})", left, symbol, right);
        }
        if (!symbol.equals("*")) {
            return cast(fill("{0} {1} {2}", cast(left, type), symbol, cast(right, type)), type);
        }
        if (type.precision() <= NARROW_DIGITS) {
            return cast(fill("{0} * {1}", left, right), type);
        }
        return cast(
                fill(
                        "{0} * {1}",
                        widest(left, call.arguments().get(0).type()),
                        widest(right, call.arguments().get(1).type())),
                type);
    }

    @Override
    public String compareExact(String symbol, String left, Type leftType, String right, Type rightType) {
        return compareInOneType(symbol, left, leftType, right, rightType);
    }

    /** DuckDB's own cast rounds twice once a decimal has more digits than a double. */
    @Override
    public String toDouble(String number, Type from) {
        String quick = cast(number, Type.DOUBLE);
        if (from.precision() <= Casts.PORTABLE_DIGITS) {
            return quick;
        }
        String byText = cast(cast(number, Type.TEXT), Type.DOUBLE);
        // The widest are sums, which are so few that planning a choice would cost more than it saves.
        return smallNumbers && from.precision() == Type.MAX_PRECISION
                ? byText
                : fill("case when abs({0}) < {1} then {0} else {2} end", quick, real(quickLimit(from.scale())), byText);
    }

    @Override
    public String roundAsWritten(String number, int places) {
        return cast(cast(rounded(number, Type.decimal(Type.MAX_PRECISION, places)), Type.TEXT), Type.DOUBLE);
    }

    @Override
    public String decimalAsWritten(String number, Cast cast) {
        return rounded(number, cast.type());
    }

    private String rounded(String number, Type type) {
        return fill(
                Template.BIND,
                "_written",
                shortestDigits(number),
                fill("try_cast({0} as {1})", withoutExponent("_written"), typeName(type)));
    }

    @Override
    public String parseNumber(String text, Type type) {
        if (type.equals(Type.DOUBLE)) {
            return fill("case when isfinite(try_cast({0} as double)) then try_cast({0} as double) end", text);
        }
        String exact = fill(Template.MATCHES, "_plain", "[^.]*[.][0-9]{0," + type.scale() + "}0*");
        String cut = fill("substr(_plain, 1, instr(_plain, '.') + {0})", type.scale() == 0 ? -1 : type.scale());
        return fill(
                Template.BIND,
                "_plain",
                withoutExponent(text),
                fill("case when {0} then try_cast({1} as {2}) end", exact, cut, typeName(type)));
    }

    /** A number's text with its point moved and no exponent, which DuckDB's casts neither round nor check rightly. */
    private String withoutExponent(String text) {
        String part = "regexp_extract({0}, '^[+]?(-?)([0-9]*)[.]?([0-9]*)[eE]?(.*)$', {1})";
        String exponent = fill("coalesce(try_cast({0} as integer), 0)", fill(part, text, 4));
        String digits = fill(
                "repeat('0', 1 + abs({0})) || {1} || {2} || repeat('0', 1 + abs({0}))",
                exponent, fill(part, text, 2), fill(part, text, 3));
        String point = fill("1 + abs({0}) + {0} + length({1})", exponent, fill(part, text, 2));
        return fill(
                Template.BIND,
                "_digits",
                digits,
                fill(
                        Template.BIND,
                        "_point",
                        point,
                        fill(
                                "{0} || '0' || ltrim(substr(_digits, 1, _point), '0') || '.' || substr(_digits, _point + 1)",
                                fill(part, text, 1))));
    }

    @Override
    public String format(String value, Type type) {
        if (type.kind() == Type.Kind.DECIMAL) {
            // DuckDB leaves out the 0 before the point of a type that has no digit there.
            String text = cast(value, Type.TEXT);
            return type.wholeDigits() > 0 ? text : fill("regexp_replace({0}, '0?[.]', '0.')", text);
        }
        if (type.equals(Type.DATE)) {
            return cast(value, Type.TEXT);
        }
        return fill(
                type.equals(Type.TIME)
                        ? "replace(strftime(date '2000-01-01' + {0}, '%H:%M:%S.%f'), '.000000', '')"
                        : "replace(strftime({0}, '%Y-%m-%d %H:%M:%S.%f'), '.000000', '')",
                value);
    }

    @Override
    public String changeCase(String text, boolean upper) {
        CaseExceptions letters = CaseExceptions.of(upper);
        return fill(
                "case when strlen({0}) > length({0}) and regexp_matches({0}, '[{2}]') then list_aggregate("
                        + "list_transform(string_split({0}, ''), lambda _letter: case when regexp_matches(_letter, '[{2}]')"
                        + " then translate(_letter, '{3}', '{4}') else {1}(_letter) end), 'string_agg', '') else {1}({0}) end",
                text, upper ? "upper" : "lower", letters.ranges(), letters.from(), letters.to());
    }

    @Override
    public String capitalize(String text) {
        String word = spelling().write(BETWEEN_WORDS.others());
        return fill(
                "case when {0} = '' then '' else list_aggregate(list_transform(regexp_extract_all({0}, {1}), lambda _word: {2} || {3}), 'string_agg', '') end",
                text,
                text(word + "+|" + spelling().write(BETWEEN_WORDS) + "+"),
                changeCase("left(_word, 1)", true),
                changeCase("substr(_word, 2)", false));
    }

    /** RE2 cannot look around, and its own word edge knows just ASCII. */
    @Override
    public Spelling spelling() {
        return new Spelling("\\z", "[\\s\\S]", "\\b", "\\x");
    }

    @Override
    public String shift(DatePart unit, String count, String moment, Type type) {
        String interval = unit.months() > 0
                ? fill("to_months(cast({0} * {1} as integer))", count, unit.months())
                : fill("to_microseconds({0} * {1})", count, unit.seconds() * MICROS_PER_SECOND);
        return cast(fill("{0} + {1}", moment, interval), type);
    }
}
