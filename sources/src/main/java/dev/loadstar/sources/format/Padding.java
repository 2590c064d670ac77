package dev.loadstar.sources.format;

/** The spaces around a cell, which are no part of it: tabs and Unicode's space separators. */
public final class Padding {
    /** One of them, as DuckDB's regular expressions have it. */
    public static final String PATTERN = "[\\t\\p{Zs}]";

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

    static boolean isBlank(String cell) {
        return strip(cell).isEmpty();
    }

    private static boolean pads(char letter) {
        return letter < 0x80 ? letter == ' ' || letter == '\t' : Character.getType(letter) == Character.SPACE_SEPARATOR;
    }
}
