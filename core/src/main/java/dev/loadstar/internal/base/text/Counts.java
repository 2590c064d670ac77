package dev.loadstar.internal.base.text;

import java.util.Locale;

/** Counts as a message writes them. */
public final class Counts {
    private Counts() {}

    /** {@code 1 row}, {@code 1,200 rows}. */
    public static String of(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }
}
