package dev.loadstar.internal.base.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loadstar.type.Type;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StrictTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            ' 007 '; integer; 7
            6.0; integer; 6
            1e3; integer; 1000
            -9223372036854775808; integer; -9223372036854775808
            9223372036854775808; integer;
            2.6; integer;
            1,000; integer;
            ١٢; integer;
            ''; integer;
            1e999999999; integer;
            .5; decimal(2,2); 0.50
            1.230; decimal(4,2); 1.23
            1.239; decimal(4,2);
            100; decimal(4,2);
            -0; double; 0
            1e400; double;
            1d; double;
            NaN; double;
            Y; boolean; true
            on; boolean;
            2024-02-29; date; 2024-02-29
            2023-02-29; date;
            0000-01-01; date;
            2024-1-5; date;
            23:59:59.9999999; time; 23:59:59.999999
            24:00; time;
            2024-01-31; timestamp; 2024-01-31 00:00:00
            2024-01-31T10:30; timestamp; 2024-01-31 10:30:00
            2024-01-31 10:30+02:00; timestamp;
            ' a '; text; ' a '
            """)
    void readsExactlyOrNotAtAll(String text, String type, String expected) {
        assertThat(StrictText.parse(text, Type.parse(type).orElseThrow()).map(Values::format))
                .isEqualTo(Optional.ofNullable(expected));
    }
}
