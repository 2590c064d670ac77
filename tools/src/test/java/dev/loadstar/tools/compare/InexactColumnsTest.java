package dev.loadstar.tools.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.internal.engine.Row;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InexactColumnsTest {
    @ParameterizedTest
    @CsvSource({
        "1000, 1000.0000009, 0, true",
        "1000, 1000.0000011, 0, false",
        "1, 0, 1e16, true",
        "1, 0, 1e8, false",
        ", , 0, true",
        ", 0, 1e16, false"
    })
    void sumsAgreeWithinABillionth(@Nullable Double one, @Nullable Double other, double term, boolean agree) {
        assertThat(InexactColumns.firstDifference(
                                new Row(Arrays.asList("a", one)), new Row(Arrays.asList("a", other)), new double[] {term
                                })
                        .isEmpty())
                .isEqualTo(agree);
    }

    @Test
    void otherDoublesMustBeEqual() {
        assertThat(InexactColumns.firstDifference(
                        new Row(List.of(1.0, 5.0)), new Row(List.of(Math.nextUp(1.0), 5.0)), new double[] {1}))
                .hasValue(0);
    }
}
