package dev.loadstar.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Receives a query's result as it streams. */
public interface RowSink {
    /** Called once, before any row. */
    void columns(List<String> names);

    /** Values are those that {@code Type} describes; one of any other type arrives as its text. */
    void row(List<@Nullable Object> values);
}
