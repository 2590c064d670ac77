package dev.loadstar.backend.mysql;

import static dev.loadstar.backend.mysql.MysqlSession.onMariaDb;
import static dev.loadstar.backend.mysql.MysqlSession.onMysql;

import dev.loadstar.internal.expression.pattern.RegexSearch;
import dev.loadstar.internal.expression.render.SearchRenderer;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * Patterns. Where a search backtracks too much MySQL fails, but MariaDB warns and answers as if there were no match.
 * So there each "no match" is proved by a second search, which does the same work and then has to match.
 */
interface MysqlSearches extends SearchRenderer {
    String GAVE_UP = "the server gave up on a pattern that can match this text in too many ways";

    @Override
    default String finds(String text, String pattern) {
        return fill(
                "case when {0} regexp {1} then 1 when {0} is null then null when {2} {0} regexp concat({1}, '|\\z') then 0 else {3} end",
                text, pattern, onMysql("true or"), fail(GAVE_UP, Type.BOOLEAN));
    }

    /** Neither server extracts a group, so the whole text is replaced by it. */
    @Override
    default String firstMatch(String text, RegexSearch search) {
        if (search.groups().get(0) == 0) {
            return fill(
                    "case when {0} then regexp_substr({1}, {2}) end",
                    finds(text, pattern(search)), text, pattern(search));
        }
        String any = spelling().any();
        String whole = text("\\A" + any + "*?" + spelling().write(search.pattern()) + any + "*");
        return fill(
                "case when {0} then regexp_replace({1}, {2}, {3}) end", finds(text, whole), text, whole, group(1, ""));
    }

    /** The proof removes each match with what precedes it, and then the rest. */
    @Override
    default String replaceMatches(String text, RegexSearch search) {
        List<String> pieces = new ArrayList<>();
        for (int i = 0; i < search.texts().size(); i++) {
            String plain = search.texts().get(i);
            if (i > 0) {
                pieces.add(group(search.groups().get(i - 1), plain));
            }
            pieces.add(text(plain.replace("\\", "\\\\").replace("$", "\\$")));
        }
        String any = spelling().any();
        String everything = text(any + "*?" + spelling().write(search.pattern()) + "|" + any + "+");
        return fill(
                "case when {0} regexp_replace({1}, {2}, '') <> '' then {3} else regexp_replace({1}, {4}, concat({5})) end",
                onMysql("false and"),
                text,
                everything,
                fail(GAVE_UP, Type.TEXT),
                pattern(search),
                String.join(", ", pieces));
    }

    /** A group in a replacement. MySQL would read a digit that follows as part of its number, unless that is escaped. */
    static String group(int number, String following) {
        boolean digit = !following.isEmpty() && Character.isDigit(following.codePointAt(0));
        return onMariaDb("'\\" + number + "'") + " " + onMysql("'$" + number + (digit ? "\\'" : "'"));
    }
}
