package dev.loadstar.sources.csv;

import dev.loadstar.spi.source.Convention;
import java.util.Optional;

/** The decimal points seen in one column. No lock is needed: threads only set flags, which are read at the end. */
final class DecimalPoints {
    private boolean proved;
    private boolean ambiguous;

    /** A point that {@code couldGroup} digits, as in 1.234, proves nothing. */
    void see(boolean couldGroup) {
        if (couldGroup && !ambiguous) {
            ambiguous = true;
        } else if (!couldGroup && !proved) {
            proved = true;
        }
    }

    Optional<Convention.Use> use() {
        return Optional.of(new Convention.Use(Convention.DECIMAL_POINT, proved)).filter(any -> proved || ambiguous);
    }
}
