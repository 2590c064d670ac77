package dev.loadstar.spi.source;

import java.util.List;

/** Where a source's rows are. */
public sealed interface Origin {
    /** A file or a glob, relative to the project folder unless it is absolute. */
    record Local(String pattern) implements Origin {}

    /** HTTP or HTTPS addresses, each of one file. */
    record Remote(List<String> urls) implements Origin {}
}
