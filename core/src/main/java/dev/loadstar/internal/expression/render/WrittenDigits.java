package dev.loadstar.internal.expression.render;

import dev.loadstar.type.Type;

/** For an engine whose own casts do not go by a double's written digits. */
public interface WrittenDigits extends Basics {
    /** A double in scientific notation, with this many significant digits. */
    String scientific(String number, int digits);

    /** A double's written digits: the first of 15, 16 and 17 that read back as the same double. */
    default String written(String number) {
        return fill(
                "case when {3} = {0} then {1} when {4} = {0} then {2} else {5} end",
                number,
                scientific(number, 15),
                scientific(number, 16),
                cast(scientific(number, 15), Type.DOUBLE),
                cast(scientific(number, 16), Type.DOUBLE),
                scientific(number, 17));
    }
}
