package dev.loadstar.backend.mysql;

import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.pattern.Spelling;
import dev.loadstar.internal.expression.render.CaseExceptions;
import dev.loadstar.internal.expression.render.PatternCasts;
import dev.loadstar.internal.expression.render.RendererBase;
import dev.loadstar.type.Type;

/** Text. Patterns keep to what MariaDB's PCRE and MySQL's ICU read alike. */
interface MysqlTexts extends PatternCasts {
    @Override
    default String trim(String text, String characters) {
        return strip(text, characters, "both", "concat('^', {0}, '|', {0}, '\\z')");
    }

    @Override
    default String trimEnd(String text, String characters, boolean left) {
        return left
                ? strip(text, characters, "leading", "concat('^', {0})")
                : strip(text, characters, "trailing", "concat({0}, '\\z')");
    }

    /** The server's TRIM takes its characters as one string, not as a set. So several become a run in a pattern. */
    private String strip(String text, String characters, String ends, String pattern) {
        if (characters.matches("'[^']'")) {
            return fill("trim({2} {1} from {0})", text, characters, ends);
        }
        // The server compiles a constant pattern even where no row reaches it, so the class is never empty.
        String run = fill("concat('[\\Q', replace(if({0} = '', ' ', {0}), '\\', '\\E\\\\\\Q'), '\\E]+')", characters);
        return fill(
                "case when {1} = '' then {0} else regexp_replace({0}, {2}, '') end",
                text, characters, fill(pattern, run));
    }

    /** Where it finds nothing to replace, MariaDB overlooks a replacement that is NULL. */
    @Override
    default String replace(Call call, String text, String old, String replacement) {
        String replaced = PatternCasts.super.replace(call, text, old, replacement);
        return RendererBase.constant(call.arguments().get(2), String.class).isPresent()
                ? replaced
                : fill("case when {0} is not null then {1} end", replacement, replaced);
    }

    /** The servers disagree on how to ask for no escape character, so there always is one. */
    @Override
    default String like(Call call, String text, String pattern) {
        String escaped = RendererBase.constant(call.arguments().get(1), String.class)
                .map(written -> translateLike(
                        written,
                        escape(call),
                        Character::toString,
                        point -> ("!%_".indexOf(point) >= 0 ? "!" : "") + Character.toString(point)))
                .orElseGet(() -> fill("replace({0}, '!', '!!')", pattern));
        return fill("({0} like {1} escape '!')", text, escaped);
    }

    /** Always from the left, since a delimiter that overlaps itself is found elsewhere from the right. */
    @Override
    default String field(String text, String delimiter, String n) {
        String place = n.matches("[(][0-9]+[)]")
                ? n
                : fill(
                        "if({2} > 0, {2}, greatest(0, {2} + 2 + (length({0}) - length(replace({0}, {1}, ''))) div length({1})))",
                        text, delimiter, n);
        if (place.equals("(1)")) {
            return fill("substring_index({0}, {1}, 1)", text, delimiter);
        }
        return fill(
                "substr(substring_index({0}, {1}, {2}),"
                        + " if({2} > 1, char_length(substring_index({0}, {1}, {2} - 1)) + char_length({1}) + 1, 1))",
                text, delimiter, place);
    }

    /** A text with a letter that the server maps wrongly is taken apart, and mapped a character at a time. */
    @Override
    default String changeCase(String text, boolean upper) {
        return fill(
                "case when length({0}) > char_length({0}) and {0} regexp '[{1}]' then {2} else {3} end",
                text,
                CaseExceptions.of(upper, unsettled()).ranges(),
                eachLetter(text, letterInCase(text, upper)),
                byServer(upper ? "upper" : "lower", text));
    }

    /** In ASCII text, which is quicker, each word's first letter gets a mark that is not ASCII, and is replaced with it. */
    @Override
    default String capitalize(String text) {
        String ascii = fill(
                "regexp_replace({0}, '(?<![0-9a-z])([a-z])', concat('§', {1}))",
                byServer("lower", text), MysqlSearches.group(1, ""));
        for (char letter = 'a'; letter <= 'z'; letter++) {
            ascii = fill("replace({0}, '§{1}', '{2}')", ascii, letter, Character.toUpperCase(letter));
        }
        String letter = fill(
                "if(substr({0}, _place - 1, 1) regexp {1}, {2}, {3})",
                text,
                text(Spelling.USUAL.write(BETWEEN_WORDS.others())),
                letterInCase(text, false),
                letterInCase(text, true));
        return fill(
                "case when length({0}) > char_length({0}) then {1} else {2} end",
                text, eachLetter(text, letter), ascii);
    }

    /** Joins what is made of each {@code _place} in a text that is not empty. */
    private String eachLetter(String text, String letter) {
        return fill(
                "(select group_concat({1} order by _place separator '') from json_table(concat('[0', repeat(',0', char_length({0}) - 1),"
                        + " ']'), '$[*]' columns (_place for ordinality)) as _letters)",
                text, letter);
    }

    private String letterInCase(String text, boolean upper) {
        CaseExceptions letters = CaseExceptions.of(upper, unsettled());
        String letter = fill("substr({0}, _place, 1)", text);
        return fill(
                "coalesce(nullif(substr('{1}', instr('{0}', {2}), 1), ''), {3})",
                letters.from(), letters.to(), letter, byServer(upper ? "upper" : "lower", letter));
    }

    /**
     * The pairs newer than Unicode 5.2, which is the newest that both servers have a collation for, and the letters
     * that grow in UTF-8, for which MariaDB leaves no room.
     */
    private static int[][] unsettled() {
        return new int[][] {
            {0x23a, 0x29e},
            {0x37f, 0x37f},
            {0x3f3, 0x3f3},
            {0x526, 0x52f},
            {0x10c7, 0x10ff},
            {0x13a0, 0x13fd},
            {0x1c80, 0x1cbf},
            {0x1d8e, 0x1d8e},
            {0x2cf2, 0x2cf3},
            {0x2d27, 0x2d2d},
            {0xa660, 0xa661},
            {0xa698, 0xa69b},
            {0xa78d, 0xa7f6},
            {0xab53, 0xabbf},
            {0x104b0, 0x104fb},
            {0x10c80, 0x10cf2},
            {0x118a0, 0x118df},
            {0x16e40, 0x16e7f},
            {0x1e900, 0x1e943}
        };
    }

    private String byServer(String function, String text) {
        return cast(fill("{0}(convert({1} using utf8mb4) collate utf8mb4_unicode_520_ci)", function, text), Type.TEXT);
    }
}
