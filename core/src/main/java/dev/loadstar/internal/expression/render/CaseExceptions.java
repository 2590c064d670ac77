package dev.loadstar.internal.expression.render;

import java.util.stream.Stream;

/**
 * The letters whose case an engine may change otherwise than this Java: the sharp s, and pairs newer than Unicode 13.
 *
 * @param ranges all of them, as they stand between the brackets of a regular expression
 * @param from those that change here, each to the letter at the same place in {@code to}
 */
public record CaseExceptions(String ranges, String from, String to) {
    private static final int[][] RANGES = {
        {0xdf, 0xdf},
        {0x19b, 0x19b},
        {0x264, 0x264},
        {0x1c89, 0x1c8a},
        {0x2c2f, 0x2c2f},
        {0x2c5f, 0x2c5f},
        {0xa7c0, 0xa7dc},
        {0x10570, 0x105bc},
        {0x10d50, 0x10d85},
        {0x16ea0, 0x16ed3}
    };

    public static CaseExceptions of(boolean upper) {
        return of(upper, new int[0][]);
    }

    /** With an engine's own ranges too, each as its first and last code point. */
    public static CaseExceptions of(boolean upper, int[][] more) {
        StringBuilder ranges = new StringBuilder();
        StringBuilder from = new StringBuilder();
        StringBuilder to = new StringBuilder();
        for (int[] range : Stream.concat(Stream.of(RANGES), Stream.of(more)).toList()) {
            ranges.appendCodePoint(range[0]).append('-').appendCodePoint(range[1]);
            for (int letter = range[0]; letter <= range[1]; letter++) {
                int mapped = upper ? Character.toUpperCase(letter) : Character.toLowerCase(letter);
                if (mapped != letter) {
                    from.appendCodePoint(letter);
                    to.appendCodePoint(mapped);
                }
            }
        }
        return new CaseExceptions(ranges.toString(), from.toString(), to.toString());
    }
}
