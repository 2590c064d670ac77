package dev.loadstar.backend.trino.sql;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Casts;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.pattern.RegexSearch;
import dev.loadstar.internal.expression.render.CaseExceptions;
import dev.loadstar.internal.expression.render.PatternCasts;
import dev.loadstar.internal.expression.render.Renderer;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.Templates;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;

/** Expressions in Trino's SQL. No setting of the session matters, so a view means the same to every client. */
final class TrinoExpressions implements Renderer, PatternCasts, TrinoDates {
    @Override
    public Sql render(Expression expression) {
        return Sql.raw(Brackets.asCalls(sql(expression)));
    }

    @Override
    public String sql(Expression expression) {
        if (expression instanceof Call call && call.operator() == Operator.COALESCE) {
            return firstPresent(Lists.map(call.arguments(), this::sql));
        }
        if (expression instanceof Call call
                && call.operator() == Operator.CASE
                && call.arguments().size() > 3) {
            return CodeSize.bounded(arms(Lists.map(call.arguments(), this::sql)));
        }
        String sql = Renderer.super.sql(expression);
        return expression instanceof Expression.Aggregate ? sql : CodeSize.bounded(sql);
    }

    @Override
    public String inPairs(List<String> items, BinaryOperator<String> operation) {
        return items.size() == 1 ? items.get(0) : CodeSize.bounded(Renderer.super.inPairs(items, operation));
    }

    private String firstPresent(List<String> values) {
        return inPairs(values, (left, right) -> fill("coalesce({0}, {1})", left, right));
    }

    /** A long CASE is cut into short ones. Each result is put in an array, so that a NULL one ends the search too. */
    private String arms(List<String> arguments) {
        if (CodeSize.fits(String.join(" ", arguments))) {
            return choice(arguments);
        }
        List<String> parts = new ArrayList<>();
        StringBuilder part = new StringBuilder();
        int last = arguments.size() - 1;
        for (int i = 0; i < last; i += 2) {
            part.append(fill(" when {0} then repeat({1}, 1)", arguments.get(i), arguments.get(i + 1)));
            if (i + 2 == last || !CodeSize.fits(part)) {
                parts.add(CodeSize.bounded("case" + part + " end"));
                part.setLength(0);
            }
        }
        parts.add(fill("repeat({0}, 1)", arguments.get(last)));
        return firstPresent(parts) + "[1]";
    }

    /** Trino's own functions give NULL if any argument is. */
    @Override
    public String extremeOf(String function, List<String> values, Type type) {
        return inPairs(values, type, "coalesce(" + function + "({0}, {1}), {0}, {1})");
    }

    @Override
    public Templates templates() {
        return TrinoDialect.TEMPLATES;
    }

    @Override
    public String typeName(Type type) {
        return switch (type.kind()) {
            case TEXT -> "varchar";
            case INTEGER -> "bigint";
            case TIME, TIMESTAMP -> type + "(6)";
            case DECIMAL, DOUBLE, BOOLEAN, DATE -> type.toString();
        };
    }

    /** A bare literal would have its own length as part of its type. */
    @Override
    public String text(String value) {
        return "varchar " + Renderer.super.text(value);
    }

    /** The cast rounds by itself, and {@code round} would overflow on a number of 38 digits. */
    @Override
    public String roundExact(String number, Type to) {
        return cast(number, to);
    }

    @Override
    public String compareExact(String symbol, String left, Type leftType, String right, Type rightType) {
        return compareInOneType(symbol, left, leftType, right, rightType);
    }

    /** Trino rounds twice when it converts a decimal of 16 to 18 digits, but not a wider one. */
    @Override
    public String toDouble(String number, Type from) {
        boolean roundsTwice = from.kind() == Type.Kind.DECIMAL
                && from.precision() > Casts.PORTABLE_DIGITS
                && from.precision() < Type.MAX_PRECISION;
        return cast(roundsTwice ? widest(number, from) : number, Type.DOUBLE);
    }

    /** A sum of bigints would fail on its way to a total that fits. */
    @Override
    public String exactSum(String value, Type type, Type result, String over) {
        return Renderer.super.exactSum(type.equals(Type.INTEGER) ? widest(value, type) : value, type, result, over);
    }

    @Override
    public String decimalOfUnits(String units, Type type) {
        String unit =
                literal(BigDecimal.valueOf(1, type.scale()), Type.decimal(Math.max(1, type.scale()), type.scale()));
        return cast(fill("{0} * {1}", cast(units, Type.INTEGER), unit), type);
    }

    /** Trino's cast starts from the shortest digits that read back as the same double. */
    @Override
    public String decimalAsWritten(String number, Cast cast) {
        return tryCast(number, cast.type());
    }

    private String tryCast(String value, Type type) {
        return fill("try_cast({0} as {1})", value, typeName(type));
    }

    /** Trino's cast would round, so the places that the number needs are counted first. */
    @Override
    public String parseNumber(String text, Type type) {
        if (type.equals(Type.DOUBLE)) {
            return fill("case when is_finite({0}) then {0} end", cast(text, type));
        }
        String mantissa = fill("split_part(lower({0}), 'e', 1)", text);
        String significant = fill("rtrim(replace({0}, '.', ''), '0')", mantissa);
        String places = fill(
                "length({0}) - length(split_part({1}, '.', 1)) - coalesce(cast(split_part(lower({2}), 'e', 2) as bigint), 0)",
                significant, mantissa, text);
        return fill(
                "case when {0} in ('', '+', '-') or {1} <= {2} then {3} end",
                significant,
                places,
                type.scale(),
                tryCast(tryCast(text, Type.decimal(Type.MAX_PRECISION, type.scale())), type));
    }

    @Override
    public String parseMoment(String text, Type type) {
        return cast(fill(type.equals(Type.DATE) ? "substr({0}, 1, 10)" : "replace({0}, 'T', ' ')", text), type);
    }

    /** The offset is taken off by hand, as Trino knows none beyond 14 hours. */
    @Override
    public String localTime(String text, ZoneId zone) {
        String written = parseMoment(
                fill("regexp_extract({0}, {1})", text, "'\\A.{16}(?::..(?:[.][0-9]{1,6})?)?'"), Type.TIMESTAMP);
        String part = "coalesce(cast({0} || {1} as bigint), 0)";
        String minutes = fill(
                "({0} * 60 + {1})",
                fill(part, offset(text, 1), offset(text, 2)), fill(part, offset(text, 1), offset(text, 3)));
        String universal = fill("date_add('minute', - {0}, {1})", minutes, written);
        return zone.normalized() instanceof ZoneOffset fixed
                ? fill("date_add('second', {0}, {1})", fixed.getTotalSeconds(), universal)
                : cast(
                        fill("at_timezone(with_timezone({0}, 'UTC'), {1})", universal, text(zone.getId())),
                        Type.TIMESTAMP);
    }

    /** The sign, the hours or the minutes of the offset that ends a text. */
    private String offset(String text, int group) {
        return fill("regexp_extract({0}, '([+-])([0-9][0-9]):?([0-9][0-9])?\\z', {1})", text, group);
    }

    @Override
    public String format(String value, Type type) {
        String text = cast(value, Type.TEXT);
        return type.equals(Type.TIME) || type.equals(Type.TIMESTAMP) ? fill("replace({0}, '.000000', '')", text) : text;
    }

    /** Trino maps one letter to one, by the server's Java, which may know other letters than this one. */
    @Override
    public String changeCase(String text, boolean upper) {
        CaseExceptions letters = CaseExceptions.of(upper);
        return fill(
                "case when regexp_like({0}, '[{2}]') then translate(regexp_replace({0}, '([^{2}]+)', _run -> {1}(_run[1])),"
                        + " '{3}', '{4}') else {1}({0}) end",
                text, upper ? "upper" : "lower", letters.ranges(), letters.from(), letters.to());
    }

    @Override
    public String capitalize(String text) {
        String word = spelling().write(BETWEEN_WORDS.others());
        return fill(
                "regexp_replace({0}, {1}, _word -> {2} || {3})",
                text,
                text("(" + word + ")(" + word + "*)"),
                changeCase("_word[1]", true),
                changeCase("_word[2]", false));
    }

    /** A digit is escaped too, or it would lengthen the number of a group before it. */
    @Override
    public String replaceMatches(String text, RegexSearch search) {
        String replacement = search.result(plain -> plain.replaceAll("[\\\\$0-9]", "\\\\$0"), group -> "$" + group);
        return fill("regexp_replace({0}, {1}, {2})", text, pattern(search), text(replacement));
    }

    /** Trino finds an empty text between all characters. */
    @Override
    public String replace(Call call, String text, String old, String replacement) {
        String replaced = Renderer.super.replace(call, text, old, replacement);
        return isFilled(call.arguments().get(1))
                ? replaced
                : fill(
                        "case when {1} = '' and {2} is not null then {0} else {3} end",
                        text, old, replacement, replaced);
    }
}
