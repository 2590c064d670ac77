package dev.loadstar.internal.expression;

import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;

@Tag("servers")
class MysqlMeaningTest extends MeaningTest {
    static Stream<String> backends() {
        return Stream.of(Engine.ORACLE_MYSQL);
    }
}
