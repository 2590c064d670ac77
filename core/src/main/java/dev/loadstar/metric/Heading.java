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
    private static final int LONGEST_FROM_EXPRESSION = 50;

    public static Heading grouping(String name, Type type) {
        return new Heading(name, type, false, Optional.empty(), Optional.empty(), false);
    }

    /** Its name in a table. An expression that has none is named by its words. */
    public String column() {
        String plain = name.replace('.', '_').toLowerCase(Locale.ROOT);
        if (plain.matches("[\\p{L}\\p{N}_]*")) {
            return plain;
        }
        String words = plain.replaceAll("[^a-z0-9]+", "_").replaceAll("^[_0-9]+|_$", "");
        return words.isEmpty() ? "value" : words.substring(0, Math.min(words.length(), LONGEST_FROM_EXPRESSION));
    }
}
