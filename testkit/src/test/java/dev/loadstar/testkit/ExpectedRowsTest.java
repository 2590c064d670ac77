package dev.loadstar.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpectedRowsTest {
    @Test
    void acceptsEachWrittenFormOfAValue() {
        ExpectedRows.check(
                List.of("true,,~1.33,2.5,\"a,\"\"b\",2024-01-01 10:00:00.5"),
                List.of(Arrays.asList(
                        1L, null, 4.0 / 3, new BigDecimal("2.50"), "a,\"b", "2024-01-01 10:00:00.500000")));
    }

    @ParameterizedTest
    @CsvSource({"true,0", "~1.33,1.34", "007,7", "9007199254740993,9007199254740992", "'1,2',1", "'1\n1',1"})
    void refusesAnotherValue(String expected, String actual) {
        assertThatThrownBy(() -> ExpectedRows.check(expected.lines().toList(), List.of(List.of(actual))))
                .isInstanceOf(AssertionError.class);
    }
}
