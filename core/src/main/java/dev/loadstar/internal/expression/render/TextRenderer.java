package dev.loadstar.internal.expression.render;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.pattern.CodePoints;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.function.IntFunction;

/** The functions of text. */
public interface TextRenderer extends RendererBase {
    /** Beyond the length of any text, and within every engine's 32-bit arguments. */
    long FAR = 1_000_000_000;

    /** What parts words: all of Latin-1 but its letters and digits, and the blocks of punctuation, symbols and emoji. */
    CodePoints BETWEEN_WORDS = CodePoints.ranges(
            "\0/:@[`{©«´¶¹»¿××÷÷\u2000\u206f\u20a0\u20cf\u2190\u245f\u2500\u2bff\u3000\u3004\u3008\u3020"
                    + Character.toString(0x1F000) + Character.toString(0x1FAFF));

    /** Maps each character to one character, as {@link Character#toUpperCase(int)} and its opposite do. */
    String changeCase(String text, boolean upper);

    /** Each word's first character in upper case, and its others in lower case. */
    String capitalize(String text);

    default String field(String text, String delimiter, String n) {
        return fill(Template.FIELD, text, delimiter, n);
    }

    default String like(Call call, String text, String pattern) {
        return call.arguments().size() == 2
                ? fill("({0} like {1})", text, pattern)
                : fill("({0} like {1} escape {2})", text, pattern, text(escape(call)));
    }

    /** The escape character of a {@code like}, or empty text. */
    default String escape(Call like) {
        return like.arguments().size() == 2
                ? ""
                : RendererBase.constant(like.arguments().get(2), String.class).orElseThrow();
    }

    /**
     * A literal {@code like} pattern in another syntax.
     *
     * @param wildcard what stands for a {@code %} or a {@code _} that is not escaped
     * @param plain what stands for any other character
     */
    default String translateLike(
            String pattern, String escape, IntFunction<String> wildcard, IntFunction<String> plain) {
        StringBuilder translated = new StringBuilder();
        boolean escaped = false;
        for (int point : pattern.codePoints().toArray()) {
            if (!escaped && escape.indexOf(point) >= 0) {
                escaped = true;
                continue;
            }
            translated.append((!escaped && (point == '%' || point == '_') ? wildcard : plain).apply(point));
            escaped = false;
        }
        return text(translated.toString());
    }

    default String trim(String text, String characters) {
        return fill(Template.TRIM, text, characters);
    }

    default String trimEnd(String text, String characters, boolean left) {
        return fill("{0}({1}, {2})", left ? "ltrim" : "rtrim", text, characters);
    }

    default String right(Call call, String text, String length) {
        return fill(Template.RIGHT, text, clamp(call.arguments().get(1), length, 0, FAR));
    }

    default String replace(Call call, String text, String old, String replacement) {
        return fill("replace({0}, {1}, {2})", text, old, replacement);
    }

    default String substring(Call call, List<String> arguments) {
        String start = clamp(call.arguments().get(1), arguments.get(1), 1, FAR);
        return arguments.size() == 2
                ? fill("substr({0}, {1})", arguments.get(0), start)
                : fill(
                        "substr({0}, {1}, {2})",
                        arguments.get(0), start, clamp(call.arguments().get(2), arguments.get(2), 0, FAR));
    }

    default String splitPart(Call call, String text, String delimiter, String written) {
        String n = clamp(call.arguments().get(2), written, -FAR, FAR);
        if (isFilled(call.arguments().get(1))
                && RendererBase.constant(call.arguments().get(2), Long.class).orElse(0L) != 0) {
            return field(text, delimiter, n);
        }
        return fill(
                "case when {0} is null or {1} is null or {2} is null then null"
                        + " when {2} <> 0 and {1} <> '' then {3} when abs({2}) = 1 then {0} else {4} end",
                text,
                delimiter,
                n,
                field(text, delimiter, fill("coalesce({0}, 1)", fill(Template.NULLIF, n, "0"))),
                text(""));
    }

    default String pad(Call call, String text, String written, String padding) {
        boolean left = call.operator() == Operator.LPAD;
        Template template = left ? Template.PAD : Template.PAD_RIGHT;
        String length = clamp(call.arguments().get(1), written, 0, Expressions.LONGEST_PADDING);
        String padded = isFilled(call.arguments().get(2))
                ? fill(template, text, length, padding)
                : fill(
                        "case when {2} = '' then substr({0}, 1, {1}) else {3} end",
                        text, length, padding, fill(template, text, length, padding));
        if (!Expressions.canFail(call)) {
            return padded;
        }
        return fill(
                "case when {0} > {1} then {2} else {3} end",
                written,
                Expressions.LONGEST_PADDING,
                fail(
                        (left ? "lpad" : "rpad") + " pads to at most " + Expressions.LONGEST_PADDING + " characters",
                        Type.TEXT),
                padded);
    }

    /** Whether this is a literal of at least one character. */
    default boolean isFilled(Expression text) {
        return !RendererBase.constant(text, String.class).orElse("").isEmpty();
    }

    /** An integer held within bounds. */
    private String clamp(Expression integer, String sql, long least, long most) {
        return RendererBase.constant(integer, Long.class)
                .map(value -> "(" + Math.max(least, Math.min(most, value)) + ")")
                .orElseGet(() -> fill(
                        Template.SMALL_INTEGER,
                        fill("case when {0} < {1} then {1} when {0} > {2} then {2} else {0} end", sql, least, most)));
    }
}
