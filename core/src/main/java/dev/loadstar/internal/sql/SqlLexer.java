package dev.loadstar.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Splits SQL that a user wrote, or that an engine printed, into tokens. Engines disagree on what is a comment, a literal
 * and a quoted name, so each dialect lists its rules. A quote or a block comment that never ends takes the rest of the
 * text as one token.
 */
public final class SqlLexer {
    /** What an engine has besides {@code --} and block comments, {@code 'literals'} and {@code "names"}. */
    public enum Rule {
        /** {@code #} starts a comment. */
        HASH_COMMENTS,
        NESTED_COMMENTS,
        /** A block comment that starts with {@code !} or {@code M!} holds code. */
        CODE_IN_COMMENTS,
        /** {@code $$text$$} and {@code $tag$text$tag$} are literals. */
        DOLLAR_QUOTES,
        /** A backslash escapes the next character in {@code E'text'}. It never does in a plain literal. */
        ESCAPE_STRINGS,
        BACKTICK_NAMES,
        BRACKET_NAMES
    }

    private static final String NAME_START = "[A-Za-z_\\P{ASCII}]";

    /** For a query whose engine is not known yet. */
    public static final SqlLexer PORTABLE =
            new SqlLexer(Rule.NESTED_COMMENTS, Rule.DOLLAR_QUOTES, Rule.ESCAPE_STRINGS, Rule.BACKTICK_NAMES);

    /** For finding all that a text may name on any engine: what only some take for a comment or a literal is read as code. */
    public static final SqlLexer SEARCHING = new SqlLexer(Rule.CODE_IN_COMMENTS, Rule.BACKTICK_NAMES);

    private final Set<Rule> rules;
    private final Pattern token;

    public SqlLexer(Rule... rules) {
        this.rules = Set.of(rules);
        List<String> forms = new ArrayList<>(List.of("(?:'[^']*+'?)++", "(?:\"[^\"]*+\"?)++"));
        if (has(Rule.BACKTICK_NAMES)) {
            forms.add("(?:`[^`]*+`?)++");
        }
        if (has(Rule.BRACKET_NAMES)) {
            forms.add("\\[[^]]*+]?");
        }
        if (has(Rule.ESCAPE_STRINGS)) {
            forms.add("[eE]'(?:[^'\\\\]++|\\\\.?|'')*+'?");
        }
        if (has(Rule.DOLLAR_QUOTES)) {
            // A $ continues a name, but after a number it may open a literal.
            forms.add(NAME_START + "[\\w$\\P{ASCII}]*+|[0-9]++");
            forms.add("(\\$(?:" + NAME_START + "[\\w\\P{ASCII}]*+)?\\$).*?(?:\\1|\\z)");
        } else {
            forms.add("[\\p{L}\\p{N}_$]++");
        }
        token = Pattern.compile(String.join("|", forms) + "|.", Pattern.DOTALL);
    }

    private boolean has(Rule rule) {
        return rules.contains(rule);
    }

    public SqlText read(String text) {
        List<SqlText.Token> tokens = new ArrayList<>();
        Matcher next = token.matcher(text);
        for (int at = 0; at < text.length(); ) {
            if (Character.isWhitespace(text.charAt(at))) {
                at++;
            } else if (text.startsWith("--", at) || (has(Rule.HASH_COMMENTS) && text.charAt(at) == '#')) {
                at = endOfLine(text, at);
            } else if (opensComment(text, at)) {
                OptionalInt end = endOfComment(text, at);
                if (end.isEmpty()) {
                    tokens.add(new SqlText.Token(text.substring(at), at, text.length()));
                }
                at = end.orElse(text.length());
            } else if (next.find(at)) {
                tokens.add(new SqlText.Token(next.group(), at, next.end()));
                at = next.end();
            }
        }
        return new SqlText(text, tokens);
    }

    private static int endOfLine(String text, int from) {
        int at = from;
        while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
            at++;
        }
        return at;
    }

    private boolean opensComment(String text, int at) {
        boolean holdsCode = has(Rule.CODE_IN_COMMENTS) && (text.startsWith("/*!", at) || text.startsWith("/*M!", at));
        return text.startsWith("/*", at) && !holdsCode;
    }

    private OptionalInt endOfComment(String text, int opening) {
        int depth = 1;
        for (int at = opening + 2; at < text.length(); ) {
            int change =
                    text.startsWith("*/", at) ? -1 : has(Rule.NESTED_COMMENTS) && text.startsWith("/*", at) ? 1 : 0;
            depth += change;
            at += change == 0 ? 1 : 2;
            if (depth == 0) {
                return OptionalInt.of(at);
            }
        }
        return OptionalInt.empty();
    }
}
