package dev.loadstar.internal.expression;

import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class TrinoMeaningTest extends MeaningTest {
    static Stream<String> backends() {
        return Stream.of("trino");
    }

    /** Trino takes seconds to plan a large expression, so the full sizes need {@code -Dexpressions.full}. */
    @Override
    int scaled(int size) {
        return Boolean.getBoolean("expressions.full") ? size : size / 10;
    }
}
