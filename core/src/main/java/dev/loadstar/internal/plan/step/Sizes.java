package dev.loadstar.internal.plan.step;

/** The sizes from which a table is treated differently. */
public final class Sizes {
    private static final long SMALL = 10_000;

    /** Tests lower the limits below by this system property, so that a few rows take the ways of many. */
    public static final String PROPERTY = "loadstar.smallTable";

    private Sizes() {}

    /** Whether reading all of a table costs less than finding a few of its rows would. */
    public static boolean isSmall(long rows) {
        return rows <= Long.getLong(PROPERTY, SMALL);
    }

    /** Whether counting a table's rows costs a build next to nothing. */
    public static boolean isQuickToCount(long rows) {
        return isSmall((rows + 9) / 10);
    }

    /** Whether comparing each of so many rows with each of some others is slower than sorting or indexing them. */
    public static boolean areTooManyToPair(long rows) {
        return !isSmall(rows * 100);
    }

    /** Whether it is quicker to redo all of a table than so many of its rows. */
    public static boolean areMost(long rows, long all) {
        return all > SMALL && rows * 2 > all;
    }
}
