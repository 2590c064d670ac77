package dev.loadstar.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DisplayTest {
    @Test
    void aShareIsNeverRoundedToNoneOrAll() {
        assertThat(Display.share(1, 1_000_000)).isEqualTo("<0.1%");
        assertThat(Display.share(999_999, 1_000_000)).isEqualTo(">99.9%");
    }
}
