package dev.loadstar.model;

import java.util.List;

/** A test of a column, named as in {@code by}, against values as a file would hold them. */
public record Filter(String column, Test test, List<String> values) {
    /** The last two take no value, the first two one or more, and the others one. */
    public enum Test {
        IN,
        /** A NULL is none of the values, so it passes. */
        NOT_IN,
        AT_LEAST,
        AT_MOST,
        ABOVE,
        BELOW,
        CONTAINS,
        IS_NULL,
        IS_NOT_NULL
    }
}
