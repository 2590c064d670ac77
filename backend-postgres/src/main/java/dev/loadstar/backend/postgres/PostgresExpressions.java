package dev.loadstar.backend.postgres;

import dev.loadstar.internal.expression.DatePart;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Cast;
import dev.loadstar.internal.expression.pattern.RegexSearch;
import dev.loadstar.internal.expression.pattern.Spelling;
import dev.loadstar.internal.expression.render.PatternCasts;
import dev.loadstar.internal.expression.render.Renderer;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.internal.sql.Templates;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.util.List;

/** Expressions in PostgreSQL's SQL. All text is in the collation "C", and no setting of the server matters. */
final class PostgresExpressions implements Renderer, PatternCasts {
    @Override
    public Templates templates() {
        return PostgresDialect.TEMPLATES;
    }

    @Override
    public String typeName(Type type) {
        return type.equals(Type.INTEGER) ? "bigint" : type.equals(Type.DOUBLE) ? "double precision" : type.toString();
    }

    /** An escape string means the same whatever {@code standard_conforming_strings} says. */
    @Override
    public String text(String value) {
        String quoted = Renderer.super.text(value);
        return cast(value.contains("\\") ? "E" + quoted.replace("\\", "\\\\") : quoted, Type.TEXT);
    }

    /** A cast that cannot succeed and quotes the cause. The subquery keeps the planner from trying it. */
    @Override
    public String fail(String cause, Type type) {
        String message = fill(Template.OPAQUE, text("loadstar: " + cause));
        return cast(type.equals(Type.TEXT) ? cast(message, Type.INTEGER) : message, type);
    }

    /** PostgreSQL checks for itself. */
    @Override
    public String checkedDouble(Call call, String result, List<String> factors) {
        return result;
    }

    @Override
    public String sumOfDoubles(String value, String over) {
        return fill("sum({0}){1}", value, over);
    }

    @Override
    public String extreme(String function, String value, Type type) {
        String ofBooleans = function.equals("min") ? "bool_and" : "bool_or";
        return fill("{0}({1})", type.equals(Type.BOOLEAN) ? ofBooleans : function, value);
    }

    @Override
    public String decimalOfUnits(String units, Type type) {
        return cast(
                fill(
                        "cast({0} as bigint) * {1}",
                        units, BigDecimal.valueOf(1, type.scale()).toPlainString()),
                type);
    }

    @Override
    public String roundAsWritten(String number, int places) {
        return cast(fill("round(cast({0} as numeric), {1})", shortestDigits(number), places), Type.DOUBLE);
    }

    @Override
    public String decimalAsWritten(String number, Cast cast) {
        Type type = cast.type();
        String rounded = fill("round(cast({0} as numeric), {1})", shortestDigits(number), type.scale());
        String value = fill(Template.VARIABLE, "_rounded");
        return fill(
                Template.BIND,
                "_rounded",
                rounded,
                fill("case when {0} then {1} end", isInRange(value, type), cast(value, type)));
    }

    @Override
    public String parseNumber(String text, Type type) {
        String number = fill("cast({0} as numeric)", text);
        if (type.equals(Type.DOUBLE)) {
            // The bounds between which a number rounds to a double that is neither zero nor infinite.
            return fill(
                    "case when abs({0}) < 2.4703282292062327209e-324 then 0 when abs({0}) < 1.7976931348623158079e308 then {1} end",
                    number, cast(number, type));
        }
        return fill(
                "case when {0} = round({0}, {1}) and {2} then {3} end",
                number, type.scale(), isInRange(number, type), cast(number, type));
    }

    @Override
    public String format(String value, Type type) {
        if (type.kind() == Type.Kind.DECIMAL) {
            return cast(cast(value, type), Type.TEXT);
        }
        if (type.equals(Type.DATE)) {
            return fill(Template.COLLATED, fill("to_char(cast({0} as timestamp), 'YYYY-MM-DD')", value));
        }
        String template = type.equals(Type.TIME)
                ? "replace(to_char(date '2000-01-01' + {0}, 'HH24:MI:SS.US'), '.000000', '')"
                : "replace(to_char({0}, 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')";
        return fill(Template.COLLATED, fill(template, value));
    }

    /** The server's own mappings depend on its locales, and ICU's are not one to one: so the letters are listed. */
    @Override
    public String changeCase(String text, boolean upper) {
        StringBuilder sql = new StringBuilder(fill(
                "case when length({0}) = octet_length({0}) then {1}({0} collate \"C\")",
                text, upper ? "upper" : "lower"));
        for (CaseTable table : upper ? CaseTable.Upper.TABLES : CaseTable.Lower.TABLES) {
            sql.append(fill(
                    " when {0} !~ {1} then translate({0}, '{2}', '{3}')",
                    text, text(table.others()), table.from(), table.to()));
        }
        return sql.append(" end").toString();
    }

    @Override
    public String capitalize(String text) {
        String runs =
                spelling().write(BETWEEN_WORDS.others()) + "+|" + spelling().write(BETWEEN_WORDS) + "+";
        return fill(
                Template.COLLATED,
                fill(
                        "case when length({0}) = octet_length({0}) then initcap({0} collate \"C\") else (select string_agg({2} || {3}, '' order by _place)"
                                + " from regexp_matches({0}, {1}, 'g') with ordinality as _words (_word, _place)) end",
                        text,
                        text(runs),
                        changeCase("left(_word[1], 1)", true),
                        changeCase("substr(_word[1], 2)", false)));
    }

    @Override
    public Spelling spelling() {
        return new Spelling("\\Z", ".", Spelling.EDGE_BY_LOOKING, "\\u00");
    }

    /** The array holds the one group that the pattern has, or else the whole match. */
    @Override
    public String firstMatch(String text, RegexSearch search) {
        return fill("array_to_string(regexp_match({0}, {1}), '')", text, pattern(search.byLongestMatch()));
    }

    @Override
    public String replaceMatches(String text, RegexSearch search) {
        return Renderer.super.replaceMatches(text, search.byLongestMatch());
    }

    @Override
    public String reference(int group) {
        return group == 0 ? "\\&" : Renderer.super.reference(group);
    }

    @Override
    public String like(Call call, String text, String pattern) {
        return fill("({0} like {1} escape {2})", text, pattern, text(escape(call)));
    }

    @Override
    public String secondsBetween(String from, String to, Type type) {
        return type.equals(Type.DATE)
                ? fill("(cast({1} - {0} as bigint) * 86400)", from, to)
                : fill("cast(date_part('epoch', date_trunc('second', {1} - {0})) as bigint)", from, to);
    }

    @Override
    public String shift(DatePart unit, String count, String moment, Type type) {
        String step = unit.months() > 0 ? unit.months() + " months" : unit.seconds() + " seconds";
        return cast(fill("{0} + {1} * interval '{2}'", moment, count, step), type);
    }
}
