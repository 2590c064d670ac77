package dev.loadstar.backend.postgres;

import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * The letters of some scripts that change case, as {@code translate} takes them. It searches the list for every
 * character, so the common scripts have short tables of their own.
 *
 * @param others a pattern that finds a character which this table does not cover
 */
record CaseTable(String others, String from, String to) {
    /** No letter beyond Unicode's first two planes has a case. */
    private static final int LAST_LETTER = 0x1FFFF;

    /** Built when first used. */
    static final class Lower {
        static final List<CaseTable> TABLES = tables(Character::toLowerCase);

        private Lower() {}
    }

    /** Built when first used. */
    static final class Upper {
        static final List<CaseTable> TABLES = tables(Character::toUpperCase);

        private Upper() {}
    }

    private static List<CaseTable> tables(IntUnaryOperator mapping) {
        return List.of(
                of("[^\\x01-\\u017f]", IntStream.rangeClosed(1, 0x17f), mapping),
                of(
                        "[^\\x01-\\x7f\\u0370-\\u045f]",
                        IntStream.concat(IntStream.rangeClosed(1, 0x7f), IntStream.rangeClosed(0x370, 0x45f)),
                        mapping),
                of("^$", IntStream.rangeClosed(1, LAST_LETTER), mapping));
    }

    private static CaseTable of(String others, IntStream points, IntUnaryOperator mapping) {
        StringBuilder from = new StringBuilder();
        StringBuilder to = new StringBuilder();
        points.filter(point -> mapping.applyAsInt(point) != point).forEach(point -> {
            from.appendCodePoint(point);
            to.appendCodePoint(mapping.applyAsInt(point));
        });
        return new CaseTable(others, from.toString(), to.toString());
    }
}
