package dev.loadstar.spi.source;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** A {@code format} in which a moment is a number: the time since 1970 in UTC, or a spreadsheet's days since 1900. */
public enum CountedTime {
    EPOCH_SECONDS,
    EPOCH_MILLIS,
    EPOCH_MICROS,
    EXCEL;

    public static Optional<CountedTime> named(String format) {
        return Stream.of(values()).filter(count -> count.word().equals(format)).findFirst();
    }

    /** Its name in a model. */
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
