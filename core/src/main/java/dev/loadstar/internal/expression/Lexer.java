package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts an expression's text into tokens. */
final class Lexer {
    private static final Pattern NUMBER = Pattern.compile("(?:[0-9]++(?:[.][0-9]*+)?|[.][0-9]++)(?:[eE][+-]?[0-9]++)?");
    private static final List<String> SYMBOLS =
            List.of("<=", ">=", "<>", "!=", "||", "<", ">", "=", "+", "-", "*", "/", "%", "(", ")", ",", ".");

    private final String text;
    private int position;

    private Lexer(String text) {
        this.text = text;
    }

    /** The tokens, the last of which is the end. */
    static List<Token> tokens(String text, String what) {
        Lexer lexer = new Lexer(text);
        List<Token> tokens = new ArrayList<>();
        while (lexer.skipBlanks()) {
            tokens.add(lexer.next());
        }
        tokens.add(new Token(
                Token.Kind.END, "the end of the " + what, text.stripTrailing().length()));
        return tokens;
    }

    private boolean skipBlanks() {
        while (position < text.length()) {
            char next = text.charAt(position);
            if (Character.isWhitespace(next) || Character.isSpaceChar(next)) {
                position++;
            } else if (text.startsWith("--", position)) {
                // YAML folds lines into one, so a comment could swallow the rest of an expression unseen.
                throw new ExpressionMistake(
                        position, "An expression takes no '--' comment. Use a YAML comment, or '- -' for two signs.");
            } else {
                return true;
            }
        }
        return false;
    }

    private Token next() {
        int start = position;
        int first = text.codePointAt(start);
        if (first == '\'' || first == '"') {
            return quoted((char) first);
        }
        if (first == '_' || Character.isLetter(first)) {
            skipWord();
            return new Token(Token.Kind.WORD, text.substring(start, position), start);
        }
        Matcher number = NUMBER.matcher(text).region(start, text.length());
        if (number.lookingAt()) {
            position = number.end();
            skipWord();
            if (position > number.end()) {
                throw new ExpressionMistake(
                        start,
                        Values.show(text.substring(start, position))
                                + " is not a number. If it is a column, put its name in double quotes.");
            }
            return new Token(Token.Kind.NUMBER, number.group(), start);
        }
        for (String symbol : SYMBOLS) {
            if (text.startsWith(symbol, start) && !text.startsWith("==", start)) {
                position += symbol.length();
                return new Token(Token.Kind.SYMBOL, symbol.equals("!=") ? "<>" : symbol, start);
            }
        }
        throw new ExpressionMistake(
                start, "Unexpected " + Values.show(Character.toString(first)) + ". " + adviceOn(first));
    }

    private static String adviceOn(int character) {
        return switch (character) {
            case ':' -> "To change a type, write cast(x as type).";
            case ';' -> "Write one statement, with nothing after it.";
            case '{' -> "There are no templates. Name a table as it is, and write a variable as ${name}.";
            case '~' -> "To match a pattern, write regexp_like(x, 'pattern').";
            case '=' -> "Compare with a single '='.";
            case '&', '|', '!' -> "Write conditions with 'and', 'or' and 'not'.";
            default -> "Put text in single quotes, and a column with such a name in double quotes.";
        };
    }

    private void skipWord() {
        while (position < text.length()) {
            int point = text.codePointAt(position);
            if (!Character.isUnicodeIdentifierPart(point) || Character.isISOControl(point)) {
                return;
            }
            position += Character.charCount(point);
        }
    }

    private Token quoted(char quote) {
        int start = position;
        int end = text.indexOf(quote, start + 1);
        while (end >= 0 && end + 1 < text.length() && text.charAt(end + 1) == quote) {
            end = text.indexOf(quote, end + 2);
        }
        if (end < 0) {
            throw new ExpressionMistake(
                    start, "This " + quote + " is never closed. Close it, and write a " + quote + " inside it twice.");
        }
        position = end + 1;
        String mark = String.valueOf(quote);
        String content = text.substring(start + 1, end).replace(mark + mark, mark);
        if (content.codePoints().anyMatch(point -> point == 0 || Character.getType(point) == Character.SURROGATE)) {
            throw new ExpressionMistake(start, "Text cannot hold a NUL or half of a surrogate pair. Remove it.");
        }
        return new Token(quote == '"' ? Token.Kind.QUOTED_NAME : Token.Kind.TEXT, content, start);
    }
}
