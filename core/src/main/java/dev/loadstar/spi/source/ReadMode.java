package dev.loadstar.spi.source;

/**
 * How a unit is read. A source is first staged {@link #FAST}. If that fails for any reason but the environment, its
 * transaction is rolled back and it is staged again {@link #CAREFUL}. Where both succeed, they give the same rows.
 */
public enum ReadMode {
    /** Assumes clean input, and throws at the first value that the careful read might treat differently. */
    FAST,
    /** Names each bad row, in a failure or among the rejects. */
    CAREFUL
}
