package dev.loadstar.metric;

import dev.loadstar.model.MetricFormat;
import dev.loadstar.type.Type;
import java.util.Locale;
import java.util.Optional;

/**
 * A column of an answer: a {@code by} column as it was written, or a metric.
 *
 * @param inexact whether it takes in a sum of doubles, whose last digits may differ between backends
 */
public record Heading(
        String name,
        Type type,
        boolean metric,
        Optional<MetricFormat> format,
        Optional<String> description,
        boolean inexact) {
    public static Heading grouping(String name, Type type) {
        return new Heading(name, type, false, Optional.empty(), Optional.empty(), false);
    }

    /** Its name in a table. */
    public String column() {
        return name.replace('.', '_').toLowerCase(Locale.ROOT);
    }
}
