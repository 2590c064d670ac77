package dev.loadstar.internal.sql;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.value.Values;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Holds a user's text to one statement that asks for rows. A read-only transaction alone is not enough, since a driver
 * may run {@code commit; delete ...} as two. Writes nested in a query are left for the engine to refuse.
 */
public final class SingleQuery {
    private static final Set<String> OPENINGS = Set.of(
            "select",
            "with",
            "values",
            "table",
            "from",
            "explain",
            "show",
            "describe",
            "summarize",
            "pivot",
            "unpivot");
    private static final Pattern INTO = Pattern.compile("(?i)into\\b");
    private static final Pattern FILE = Pattern.compile("(?i)(?:out|dump)file\\b");

    private SingleQuery() {}

    /** The query without the semicolon and the comments around it. */
    public static String of(String text) {
        return of(text, "sql");
    }

    /** The same for a query that is about to run. An engine may see a second statement where others see a literal. */
    public static String of(String text, SqlLexer engine) {
        String query = of(text);
        endOfOnlyStatement(engine.read(query), "sql");
        return query;
    }

    /** The same, for a query that messages call {@code subject}. */
    public static String of(String text, String subject) {
        SqlText query = SqlLexer.PORTABLE.read(text);
        int end = endOfOnlyStatement(query, subject);
        if (end == 0) {
            throw Fault.MODEL.failure("The query is empty. Give one such as \"select 1\".");
        }
        String opening = query.tokens().stream()
                .limit(end)
                .map(SqlText.Token::text)
                .filter(token -> !token.equals("("))
                .findFirst()
                .orElse("(");
        if (!OPENINGS.contains(opening.toLowerCase(Locale.ROOT))) {
            throw Fault.MODEL.failure(
                    subject + " is read-only, and " + Values.show(opening)
                            + " does not begin a query. Begin with select, with or values; to change the star, change the model or its sources and build.");
        }
        if (writesFile(text)) {
            throw Fault.MODEL.failure(
                    subject
                            + " is read-only, and `into outfile` would write a file on the server. To keep a result, use `loadstar query --output`.");
        }
        return query.slice(0, end);
    }

    /** The number of tokens before the first semicolon. Nothing but semicolons may follow it. */
    private static int endOfOnlyStatement(SqlText query, String subject) {
        int end = query.tokens().size();
        for (int place = 0; place < query.tokens().size(); place++) {
            SqlText.Token token = query.tokens().get(place);
            if (token.text().startsWith("/*")) {
                throw Fault.MODEL.failure(
                        "The comment " + Values.show(token.text()) + " never ends: each /* needs its */.");
            }
            if (token.text().equals(";")) {
                end = Math.min(end, place);
            } else if (place > end) {
                throw Fault.MODEL.failure(
                        subject + " is read-only and runs one query at a time, but a second statement begins at "
                                + Values.show(query.toString().substring(token.start())) + ".");
            }
        }
        return end;
    }

    /** A read-only transaction allows that. The whole text is searched, since engines differ on what is a comment. */
    private static boolean writesFile(String text) {
        Matcher into = INTO.matcher(text);
        return into.find() && FILE.matcher(text).find(into.end());
    }
}
