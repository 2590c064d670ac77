package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.value.Values;
import java.util.Locale;

/** One word, literal or symbol of an expression. Quoted text is held without its quotes, and the end's text is its name. */
public record Token(Kind kind, String text, int offset) {
    public enum Kind {
        WORD,
        QUOTED_NAME,
        TEXT,
        NUMBER,
        SYMBOL,
        END
    }

    /** Whether this is the given symbol, or the given keyword in any letter case. */
    public boolean is(String wanted) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && lowerCase().equals(wanted);
    }

    public String lowerCase() {
        return text.toLowerCase(Locale.ROOT);
    }

    public String shown() {
        return kind == Kind.END ? text : Values.show(text);
    }
}
