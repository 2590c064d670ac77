package dev.loadstar.spi.source.layout;

import java.util.List;
import java.util.Optional;

/**
 * The options that only lines of text can have. Giving {@code none} for a mark turns off the check that looks for it.
 *
 * @param escape the character that takes the meaning from a delimiter, a quote or a line break, or {@link #NO_MARK}
 * @param comment the character that begins a line which is no row, or {@link #NO_MARK}
 * @param widths the characters of each column, or none if a delimiter separates them
 * @param padsShortRows whether the cells that a row lacks at its end are empty
 */
public record LineOptions(
        Optional<Character> escape, Optional<Character> comment, List<Integer> widths, boolean padsShortRows) {
    public static final LineOptions NONE = new LineOptions(Optional.empty(), Optional.empty(), List.of(), false);

    /** Stands for {@code none}. */
    public static final char NO_MARK = '\uFFFF';

    public Optional<Character> escapeMark() {
        return escape.filter(mark -> mark != NO_MARK);
    }

    public Optional<Character> commentMark() {
        return comment.filter(mark -> mark != NO_MARK);
    }

    public boolean isComment(String line) {
        return commentMark().filter(mark -> line.startsWith(mark.toString())).isPresent();
    }

    public LineOptions withEscape(char mark) {
        return new LineOptions(Optional.of(mark), comment, widths, padsShortRows);
    }

    public LineOptions withComment(char mark) {
        return new LineOptions(escape, Optional.of(mark), widths, padsShortRows);
    }

    public LineOptions withWidths(List<Integer> characters) {
        return new LineOptions(escape, comment, characters, padsShortRows);
    }

    public LineOptions padded() {
        return new LineOptions(escape, comment, widths, true);
    }
}
