package dev.loadstar.spi.source;

import java.util.Optional;

/**
 * The options {@code header}, {@code skip_footer} and {@code quote}. Giving one, even with its default value, turns off
 * the check that would guess at it, which is why each is optional.
 *
 * @param header whether a line names the columns; if not, the declared names are those of the cells, in order
 * @param skipFooter the last rows that are not data, blank ones not counted
 * @param quote the character around a cell, or {@link #NO_QUOTE}
 */
public record LayoutOptions(Optional<Boolean> header, Optional<Integer> skipFooter, Optional<Character> quote) {
    public static final LayoutOptions NONE = new LayoutOptions(Optional.empty(), Optional.empty(), Optional.empty());

    /** Stands for {@code quote: none}. Unicode reserves it, so no cell begins with it. */
    public static final char NO_QUOTE = '\uFFFF';

    public boolean hasHeader() {
        return header.orElse(true);
    }

    public int footerRows() {
        return skipFooter.orElse(0);
    }

    public char quoteMark() {
        return quote.orElse('"');
    }

    /** The quote as a model writes it. */
    public String quoteName() {
        return quoteMark() == NO_QUOTE ? "none" : String.valueOf(quoteMark());
    }

    public LayoutOptions withoutHeader() {
        return new LayoutOptions(Optional.of(false), skipFooter, quote);
    }

    public LayoutOptions withFooter(int rows) {
        return new LayoutOptions(header, Optional.of(rows), quote);
    }

    public LayoutOptions withQuote(char mark) {
        return new LayoutOptions(header, skipFooter, Optional.of(mark));
    }
}
