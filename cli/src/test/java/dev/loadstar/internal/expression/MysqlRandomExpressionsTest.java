package dev.loadstar.internal.expression;

import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class MysqlRandomExpressionsTest extends RandomExpressionsTest {
    static Stream<String> backends() {
        return Stream.of(Engine.ORACLE_MYSQL);
    }

    /** The server may be emulated. */
    @Override
    int usualCount() {
        return 200;
    }
}
