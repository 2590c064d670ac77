package dev.loadstar.internal.base.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OffsetsTest {
    private static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

    @ParameterizedTest
    @CsvSource({
        "2025-11-02T05:59:59Z, -14400, 2025-11-02T01:59:59",
        "2025-11-02T06:00:00Z, 3599982000, 2025-11-02T01:59:59",
        "2025-11-02T06:30:00Z, 1799982000, 2025-11-02T01:59:59.5",
        "2025-11-02T07:00:00Z, -18000, 2025-11-02T02:00",
        "2025-03-09T07:00:00Z, -14400, 2025-03-09T03:00"
    })
    void theSecondPassOfAnHourIsMarkedAndNeverTurnsABuildBack(Instant instant, long kept, LocalDateTime steady) {
        assertThat(Offsets.at(instant, NEW_YORK.getRules())).isEqualTo(kept);
        assertThat(Offsets.steadily(instant, NEW_YORK)).isEqualTo(steady);
    }

    @Test
    void onlyAZoneThatChangesItsClocksNeedsThem() {
        assertThat(Stream.of("UTC", "+02:00", "Asia/Tokyo", "Europe/Oslo")
                        .filter(zone -> Offsets.vary(ZoneId.of(zone))))
                .containsExactly("Europe/Oslo");
    }
}
