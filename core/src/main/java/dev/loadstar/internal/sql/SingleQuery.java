package dev.loadstar.internal.sql;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.value.Values;
import java.util.ArrayList;
import java.util.List;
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
    private static final String NAME_START = "[A-Za-z_\\P{ASCII}]";
    private static final Pattern WORD = Pattern.compile(NAME_START + "[\\w$\\P{ASCII}]*+");
    private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$(?:" + NAME_START + "[\\w\\P{ASCII}]*+)?\\$");

    private static final Pattern INTO = Pattern.compile("(?i)into\\b");
    private static final Pattern FILE = Pattern.compile("(?i)(?:out|dump)file\\b");

    /** A word, a quoted name, a literal or a sign, as it is written. */
    public record Token(String text, int offset) {}

    private final String text;
    private final String subject;
    private int at;

    private SingleQuery(String text, String subject) {
        this.subject = subject;
        this.text = text;
    }

    /** The query without the semicolon and the comments around it. */
    public static String of(String text) {
        return of(text, "sql");
    }

    /** The same, for a query that messages call {@code subject}. */
    public static String of(String text, String subject) {
        return new SingleQuery(text, subject).read();
    }

    /** The tokens of a text that {@link #of(String, String)} accepts, without its comments. */
    public static List<Token> tokens(String text) {
        SingleQuery query = new SingleQuery(text, "sql");
        List<Token> tokens = new ArrayList<>();
        for (query.skipBlanks(); query.at < text.length(); query.skipBlanks()) {
            int start = query.at;
            query.skipToken();
            tokens.add(new Token(text.substring(start, query.at), start));
        }
        return tokens;
    }

    private String read() {
        skipBlanks();
        int start = at;
        int end = at;
        String opening = "(";
        while (at < text.length() && text.charAt(at) != ';') {
            int token = at;
            skipToken();
            end = at;
            if (opening.equals("(")) {
                opening = text.substring(token, end);
            }
            skipBlanks();
        }
        while (text.startsWith(";", at)) {
            at++;
            skipBlanks();
        }
        if (at < text.length()) {
            throw new LoadstarException(
                    Fault.MODEL,
                    subject + " is read-only and runs one query at a time, but a second statement begins at "
                            + Values.show(text.substring(at)) + ".");
        }
        if (start == end) {
            throw new LoadstarException(Fault.MODEL, "The query is empty. Give one such as \"select 1\".");
        }
        if (!OPENINGS.contains(opening.toLowerCase(Locale.ROOT))) {
            throw new LoadstarException(
                    Fault.MODEL,
                    subject + " is read-only, and " + Values.show(opening)
                            + " does not begin a query. Begin with select,"
                            + " with or values; to change the star, change the model or its sources and build.");
        }
        if (writesFile()) {
            throw new LoadstarException(
                    Fault.MODEL,
                    subject
                            + " is read-only, and `into outfile` would write a file on the server. To keep a result, use `loadstar query --output`.");
        }
        return text.substring(start, end);
    }

    /** A read-only transaction allows that. The whole text is searched, since engines differ on what is a comment. */
    private boolean writesFile() {
        Matcher into = INTO.matcher(text);
        return into.find() && FILE.matcher(text).find(into.end());
    }

    private void skipBlanks() {
        while (at < text.length()) {
            if (Character.isWhitespace(text.charAt(at))) {
                at++;
            } else if (text.startsWith("--", at)) {
                while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
                    at++;
                }
            } else if (text.startsWith("/*", at)) {
                skipBlockComment();
            } else {
                return;
            }
        }
    }

    /** Block comments nest, as in standard SQL. */
    private void skipBlockComment() {
        int opened = at;
        int depth = 0;
        do {
            if (at >= text.length()) {
                throw new LoadstarException(
                        Fault.MODEL,
                        "The comment " + Values.show(text.substring(opened)) + " never ends: each /* needs its */.");
            }
            int change = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
        } while (depth > 0);
    }

    private void skipToken() {
        char first = text.charAt(at);
        Matcher word = WORD.matcher(text).region(at, text.length());
        Matcher dollar = DOLLAR_QUOTE.matcher(text).region(at, text.length());
        if (first == '\'' || first == '"' || first == '`') {
            skipQuoted(first, false);
        } else if (text.regionMatches(true, at, "e'", 0, 2)) {
            at++;
            skipQuoted('\'', true);
        } else if (word.lookingAt()) {
            at = word.end();
        } else if (dollar.lookingAt()) {
            int closing = text.indexOf(dollar.group(), dollar.end());
            at = closing < 0 ? text.length() : closing + dollar.group().length();
        } else {
            at++;
        }
    }

    /** A quote that never closes takes the rest of the text, and the engine reports it. */
    private void skipQuoted(char quote, boolean backslashEscapes) {
        at++;
        while (at < text.length()) {
            char next = text.charAt(at++);
            boolean doubled = next == quote && at < text.length() && text.charAt(at) == quote;
            if (doubled || (next == '\\' && backslashEscapes)) {
                at++;
            } else if (next == quote) {
                return;
            }
        }
        at = text.length();
    }
}
