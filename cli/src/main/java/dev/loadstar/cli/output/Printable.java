package dev.loadstar.cli.output;

import java.util.HexFormat;
import org.jline.utils.WCWidth;

/** Makes text from outside safe to show: a terminal would obey the control characters in it. */
final class Printable {
    private Printable() {}

    /** For a cell of a table. */
    static String oneLine(String text) {
        return escape(text, false);
    }

    /** For a message, which keeps its line breaks and tabs. */
    static String lines(String text) {
        return escape(text, true);
    }

    /** The columns that printable text takes on a terminal. */
    static int width(String text) {
        int width = 0;
        for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
            int point = text.codePointAt(at);
            width += point < 0x80 ? 1 : Math.max(0, WCWidth.wcwidth(point));
        }
        return width;
    }

    private static String escape(String text, boolean keepLayout) {
        StringBuilder shown = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); at++) {
            char next = text.charAt(at);
            if (next == '\n' || next == '\t') {
                shown.append(keepLayout ? String.valueOf(next) : next == '\n' ? "\\n" : "\\t");
            } else if (Character.isISOControl(next) || reordersText(next)) {
                // This form is also JSON's, so JSON stays valid.
                shown.append("\\u").append(HexFormat.of().toHexDigits(next));
            } else {
                shown.append(next);
            }
        }
        return shown.toString();
    }

    /** The bidirectional embeddings, overrides and isolates, which would rearrange the cells after them. */
    private static boolean reordersText(char character) {
        return (character >= 0x202a && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);
    }
}
