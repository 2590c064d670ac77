package dev.loadstar.sources.format;

import org.jspecify.annotations.Nullable;

/** A stream of rows as text: numbers with all their digits, dates and times as ISO 8601 has them. */
public interface Records extends AutoCloseable {
    /** The next row's cells, which may be more or fewer than the fields, or null after the last row. */
    @Nullable
    String @Nullable [] next();

    @Override
    void close();
}
