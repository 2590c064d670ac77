package dev.loadstar.tools.init.types;

import dev.loadstar.spi.source.CountedTime;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;

/** Tells the numbers that count time: those whose name and range both say so. */
public final class EpochGuess {
    /** The years 1990 to 2040, in seconds since 1970 and in a spreadsheet's days. */
    private static final double FIRST_SECOND = 631_152_000;

    private static final double LAST_SECOND = 2_208_988_800d;
    private static final double FIRST_DAY = 32_874;
    private static final double LAST_DAY = 51_136;

    private EpochGuess() {}

    public static boolean isNamed(ColumnName name) {
        return (name.has("time|timestamp|datetime|date|ts|epoch|unix|unixtime|utc")
                        || name.matches(
                                "(?:.*_)?(?:created|updated|modified)(?:_ms)?|.+_(?:at|on)(?:_ms)?|.+(?:date|timestamp)"))
                && !name.isIdentifier()
                && !name.isMoney()
                && !name.has("duration|elapsed|count|to|per|cpu");
    }

    public static Optional<Declared> of(ColumnName name, NumberGuess numbers) {
        if (!isNamed(name) || !numbers.isPossible() || !numbers.units().isEmpty()) {
            return Optional.empty();
        }
        double factor = 1;
        for (CountedTime count :
                List.of(CountedTime.EPOCH_SECONDS, CountedTime.EPOCH_MILLIS, CountedTime.EPOCH_MICROS)) {
            // 2024013115 is in the range too, and is an hour of a day.
            if (numbers.isWithin(FIRST_SECOND * factor, LAST_SECOND * factor) && !numbers.beginsWithDates()) {
                return Optional.of(Declared.as(Type.TIMESTAMP).with("format", count.word()));
            }
            factor *= 1000;
        }
        return Optional.of(Declared.as(numbers.isFractional() ? Type.TIMESTAMP : Type.DATE)
                        .with("format", CountedTime.EXCEL.word()))
                .filter(any ->
                        name.matches(".*date(?:time)?(?:_.*)?|.*timestamp") && numbers.isWithin(FIRST_DAY, LAST_DAY));
    }
}
