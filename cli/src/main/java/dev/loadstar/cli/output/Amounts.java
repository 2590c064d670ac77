package dev.loadstar.cli.output;

import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.ledger.Progress;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Counts, sizes and times, written the same in every locale. */
public final class Amounts {
    private static final List<String> UNITS = List.of("B", "kB", "MB", "GB", "TB");

    private Amounts() {}

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String seconds(Duration time) {
        return BigDecimal.valueOf(time.toMillis(), 3).setScale(2, RoundingMode.HALF_UP) + " s";
    }

    static String milliseconds(@Nullable Duration time) {
        return time == null ? "not run" : String.format(Locale.ROOT, "%,.1f ms", time.toNanos() / 1e6);
    }

    static String bytes(long bytes) {
        double size = (double) bytes;
        int unit = 0;
        while (size >= 999.95 && unit < UNITS.size() - 1) {
            size /= 1000;
            unit++;
        }
        return String.format(Locale.ROOT, unit == 0 ? "%.0f %s" : "%.1f %s", size, UNITS.get(unit));
    }

    static String of(long done, OptionalLong total, Progress.Measure measure) {
        return switch (measure) {
            case ROWS ->
                total.isPresent() ? count(done) + " of " + Counts.of(total.getAsLong(), "row") : Counts.of(done, "row");
            case BYTES -> bytes(done) + (total.isPresent() ? " of " + bytes(total.getAsLong()) : "");
        };
    }
}
