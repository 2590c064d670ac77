package dev.loadstar.internal.expression;

import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class TrinoRandomExpressionsTest extends RandomExpressionsTest {
    static Stream<String> backends() {
        return Stream.of("trino");
    }

    /** Each one is compiled by the server. */
    @Override
    int usualCount() {
        return 100;
    }
}
