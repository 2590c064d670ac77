package dev.loadstar.sources.csv;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PushbackReader;
import java.io.Reader;
import java.util.Optional;

/**
 * Gives FastCSV, which knows no escape character, a stand-in for each escaped character. Before anything that needs no
 * escape the character is plain text, so {@code \N} and {@code C:\data} stay as they are.
 */
final class Escapes extends Reader {
    /** The first of a run of code points that Unicode keeps for such use. */
    private static final char STAND_INS = '\uFDD0';

    private final PushbackReader text;
    private final char escape;
    private final String escapable;
    private final int commentMark;
    private boolean inLineBreak;
    private boolean atLineStart = true;
    private boolean inComment;

    Escapes(Reader text, char escape, char delimiter, char quote, Optional<Character> comment) {
        commentMark = comment.map(mark -> (int) mark).orElse(-1);
        this.text = new PushbackReader(new BufferedReader(text));
        this.escape = escape;
        escapable = "\r\n" + escape + delimiter + quote;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = 0;
        for (int letter; count < length && (letter = next()) >= 0; count++) {
            buffer[offset + count] = (char) letter;
            inComment = atLineStart ? letter == commentMark : inComment;
            atLineStart = isLineEnd(letter);
        }
        return count == 0 && length > 0 ? -1 : count;
    }

    private int next() throws IOException {
        int letter = text.read();
        boolean endsLineBreak = inLineBreak && letter == '\n';
        inLineBreak = false;
        if (endsLineBreak) {
            return STAND_INS + escapable.indexOf(letter);
        }
        if (letter != escape) {
            return letter;
        }
        int escaped = text.read();
        // A comment that ends in C:\data\ must not swallow the row below.
        boolean endsComment = inComment && !atLineStart && isLineEnd(escaped);
        if (escapable.indexOf(escaped) >= 0 && !endsComment) {
            inLineBreak = escaped == '\r';
            return STAND_INS + escapable.indexOf(escaped);
        }
        if (escaped >= 0) {
            text.unread(escaped);
        }
        return letter;
    }

    private static boolean isLineEnd(int letter) {
        return letter == '\n' || letter == '\r';
    }

    /** Puts the escaped characters of a cell back, and counts the line feeds among them. */
    int restore(char[] buffer, int offset, int count) {
        int lines = 0;
        for (int i = offset; i < offset + count; i++) {
            int index = buffer[i] - STAND_INS;
            if (index >= 0 && index < escapable.length()) {
                buffer[i] = escapable.charAt(index);
                lines += buffer[i] == '\n' ? 1 : 0;
            }
        }
        return lines;
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
