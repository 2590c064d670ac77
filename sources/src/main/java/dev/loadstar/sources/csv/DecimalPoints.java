package dev.loadstar.sources.csv;

import dev.loadstar.spi.source.Convention;
import java.util.Optional;

/** Notes the decimal points that the fast pace meets in one column. Threads only ever set its flags, which are read after they end. */
final class DecimalPoints {
    private boolean proved;
    private boolean doubtful;

    /** A point that {@code couldGroup} digits, as in 1.234, proves nothing. */
    void see(boolean couldGroup) {
        if (couldGroup && !doubtful) {
            doubtful = true;
        } else if (!couldGroup && !proved) {
            proved = true;
        }
    }

    Optional<Convention.Use> use() {
        return Optional.of(new Convention.Use(Convention.DECIMAL_POINT, proved)).filter(any -> proved || doubtful);
    }
}
