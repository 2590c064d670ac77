package dev.loadstar.internal.expression.pattern;

import dev.loadstar.internal.base.Lists;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A set of characters.
 *
 * @param edges in rising order, the first code point of each range and the one after its last
 */
public record CodePoints(List<Integer> edges) {
    static final CodePoints NONE = new CodePoints(List.of());
    static final CodePoints ALL = range(0, Character.MAX_CODE_POINT);
    static final CodePoints DIGITS = ranges("09");
    static final CodePoints WORD = ranges("09AZ__az");
    static final CodePoints SPACES = ranges("\t\r  ");

    /** No character beyond Unicode's first two planes has a case. */
    private static final int LAST_CASED = 0x1FFFF;

    static CodePoints range(int first, int last) {
        return new CodePoints(List.of(first, last + 1));
    }

    /** From the first and the last character of each range, in rising order. */
    public static CodePoints ranges(String ends) {
        int[] points = ends.codePoints().toArray();
        return new CodePoints(Lists.generate(points.length, i -> points[i] + i % 2));
    }

    static CodePoints where(IntPredicate holds) {
        return among(
                IntStream.rangeClosed(0, Character.MAX_CODE_POINT + 1),
                point -> point <= Character.MAX_CODE_POINT && holds.test(point));
    }

    /** Takes, in rising order, all the points at which the answer may change. */
    private static CodePoints among(IntStream candidates, IntPredicate holds) {
        List<Integer> edges = new ArrayList<>();
        candidates.forEachOrdered(point -> {
            if (holds.test(point) == (edges.size() % 2 == 0)) {
                edges.add(point);
            }
        });
        return new CodePoints(edges);
    }

    public boolean contains(int point) {
        int place = Collections.binarySearch(edges, point);
        return (place >= 0 ? place + 1 : -place - 1) % 2 == 1;
    }

    boolean isEmpty() {
        return edges.isEmpty();
    }

    CodePoints plus(CodePoints other) {
        return among(edgesWith(other), point -> contains(point) || other.contains(point));
    }

    CodePoints minus(CodePoints other) {
        return among(edgesWith(other), point -> contains(point) && !other.contains(point));
    }

    boolean meets(CodePoints other) {
        return edges.stream().anyMatch(edge -> contains(edge) && other.contains(edge))
                || other.edges.stream().anyMatch(edge -> contains(edge) && other.contains(edge));
    }

    public CodePoints others() {
        return ALL.minus(this);
    }

    /** With the upper and the lower case of each. */
    CodePoints inBothCases() {
        BitSet cased = new BitSet();
        for (int i = 0; i < edges.size(); i += 2) {
            for (int point = edges.get(i); point < Math.min(edges.get(i + 1), LAST_CASED); point++) {
                cased.set(Character.toUpperCase(point));
                cased.set(Character.toLowerCase(point));
            }
        }
        return plus(among(cased.stream().flatMap(point -> IntStream.of(point, point + 1)), cased::get));
    }

    private IntStream edgesWith(CodePoints other) {
        return Stream.concat(edges.stream(), other.edges.stream())
                .mapToInt(Integer::intValue)
                .sorted();
    }
}
