package dev.loadstar.internal.graph;

/** How a source's staging changes from one build to the next. */
public enum IncrementalMode {
    /** It mirrors the source. */
    WHOLE,
    /** It keeps the rows of files that are gone. */
    FILES,
    /** It keeps every version of each key; {@code _until} is NULL in the last one. */
    WATERMARK,
    /** It keeps a copy for each day. */
    SNAPSHOTS
}
