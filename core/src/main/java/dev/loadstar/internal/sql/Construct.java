package dev.loadstar.internal.sql;

/** What only some engines do, or do quickly. For the others, a query is rewritten. */
public enum Construct {
    /** Chooses the order of joins, and hashes any values that a join finds equal. */
    JOIN_PLANNING,
    /** Turns a correlated {@code exists} into a join. */
    SEMI_JOIN,
    /** Plans that well where it has other conditions beside equal values, too. */
    FILTERED_SEMI_JOIN,
    /** A full join on equal values. */
    FULL_JOIN,
    /** Sorts by any number of texts. */
    WIDE_SORTS,
    /** Takes an expression that can fail as a window's key. */
    FAILING_WINDOW_KEYS,
    /** Gives the right values for several windows of one query whose keys are expressions. */
    WINDOWS_ON_EXPRESSIONS,
    /** A window's {@code min} and {@code max}, without reading a partition again for each of its rows. */
    WINDOW_EXTREMES,
    /** The same for {@code stddev}. */
    WINDOW_STDDEV
}
