package dev.loadstar.internal.model;

/** What becomes of an orphan: a row whose key has no member. */
public enum Missing {
    FAIL,
    UNKNOWN,
    REJECT,
    INFER
}
