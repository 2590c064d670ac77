package dev.loadstar.spi.source;

import java.util.Optional;

/** One of two ways to read a cell such as 03/04/2024 or 1,234. */
public enum Convention {
    DAY_FIRST,
    MONTH_FIRST,
    DECIMAL_POINT,
    DECIMAL_COMMA,
    /** Of amounts that both marks read alike, and that are recorded only for their currency. */
    EITHER_MARK;

    /**
     * How one column of one unit was read.
     *
     * @param proved whether its own cells show that. Otherwise they could be read either way.
     * @param currency the sign or code that its numbers are written with
     */
    public record Use(Convention convention, boolean proved, Optional<String> currency) {
        public Use(Convention convention, boolean proved) {
            this(convention, proved, Optional.empty());
        }
    }

    public boolean isOfDates() {
        return this == DAY_FIRST || this == MONTH_FIRST;
    }
}
