package dev.loadstar.internal.expression;

import dev.loadstar.internal.base.value.Values;
import java.util.Locale;

/** One word, literal or symbol of an expression. Quoted text is held without its quotes. */
record Token(Kind kind, String text, int offset) {
    enum Kind {
        WORD,
        QUOTED_NAME,
        TEXT,
        NUMBER,
        SYMBOL,
        END
    }

    /** Whether this is the given symbol, or the given keyword in any letter case. */
    boolean is(String wanted) {
        return (kind == Kind.WORD || kind == Kind.SYMBOL) && lowerCase().equals(wanted);
    }

    String lowerCase() {
        return text.toLowerCase(Locale.ROOT);
    }

    String shown() {
        return kind == Kind.END ? "the end of the expression" : Values.show(text);
    }
}
