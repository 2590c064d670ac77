package dev.loadstar.report;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.model.MetricFormat;
import dev.loadstar.state.RunHistory.Run;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Names, numbers and times as a person reads them. */
final class Display {
    private static final MetricFormat WHOLE = new MetricFormat("#,##0");
    private static final MetricFormat SHORT = new MetricFormat("#,##0.00");
    private static final MetricFormat SHARE = new MetricFormat("0.#%");
    private static final DateTimeFormatter MOMENT = DateTimeFormatter.ofPattern("d MMM uuuu, HH:mm", Locale.ENGLISH);

    private Display() {}

    /** A name of the model as a heading: {@code customer.home_city} gives "Customer home city". */
    static String label(String name) {
        if (!name.matches("[a-z][a-z0-9_.]*")) {
            return name;
        }
        // A role and its column often repeat a word, as in merchant.merchant_name.
        String words = name.replaceFirst("^(\\w+)\\.\\1(?![a-z0-9])", "$1").replaceAll("[_.]+", " ");
        return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
    }

    /** A number that has no format. An exact one keeps all of its digits. */
    static String number(Number value) {
        if (value instanceof Double inexact) {
            double size = Math.abs(inexact);
            if (!Double.isFinite(size) || size >= 1e15) {
                return Values.format(value);
            }
            return size >= 0.1 || size == 0
                    ? SHORT.show(value)
                    : new BigDecimal(inexact, new MathContext(3))
                            .stripTrailingZeros()
                            .toString();
        }
        return value instanceof BigDecimal exact
                ? String.format(Locale.ROOT, "%,." + Math.max(0, exact.scale()) + "f", exact)
                : WHOLE.show(value);
    }

    /** Never 0% of something, nor 100% of less than all. */
    static String share(long part, long whole) {
        String shown = SHARE.show((double) part / Math.max(1, whole));
        return shown.equals("0%") && part > 0 ? "<0.1%" : shown.equals("100%") && part < whole ? ">99.9%" : shown;
    }

    static String seconds(double seconds) {
        long whole = Math.round(seconds);
        if (whole >= 60) {
            return whole / 60 + " min " + whole % 60 + " s";
        }
        return seconds < 1 ? Math.round(seconds * 1000) + " ms" : String.format(Locale.ROOT, "%.1f s", seconds);
    }

    static String run(Run run) {
        return "run " + run.number() + " (" + moment(run.started()) + ")";
    }

    static String moment(LocalDateTime utc) {
        return MOMENT.format(utc) + " UTC";
    }
}
