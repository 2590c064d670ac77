package dev.loadstar.sources.table;

import java.text.Normalizer;

/** The spaces around a cell, which are no part of it: tabs and Unicode's space separators. */
public final class Padding {
    private Padding() {}

    public static String strip(String cell) {
        int start = 0;
        int end = cell.length();
        while (start < end && pads(cell.charAt(start))) {
            start++;
        }
        while (start < end && pads(cell.charAt(end - 1))) {
            end--;
        }
        return cell.substring(start, end);
    }

    /** Stripped, and in Unicode's composed form, so that text that looks the same compares equal. */
    public static String normalize(String cell) {
        return Normalizer.normalize(strip(cell), Normalizer.Form.NFC);
    }

    public static boolean isBlank(String cell) {
        return strip(cell).isEmpty();
    }

    private static boolean pads(char letter) {
        return letter < 0x80 ? letter == ' ' || letter == '\t' : Character.getType(letter) == Character.SPACE_SEPARATOR;
    }
}
