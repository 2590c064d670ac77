package dev.loadstar.tools.chart;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.model.MetricFormat;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Names and numbers as a person reads them. */
public final class Labels {
    private static final MetricFormat WHOLE = new MetricFormat("#,##0");
    private static final MetricFormat SHORT = new MetricFormat("#,##0.00");

    private Labels() {}

    /** A name of the model as a heading: {@code customer.home_city} gives "Customer home city". */
    public static String label(String name) {
        if (!name.matches("[a-z][a-z0-9_.]*")) {
            return name;
        }
        // A role and its column often repeat a word, as in merchant.merchant_name.
        String words = name.replaceFirst("^(\\w+)\\.\\1(?![a-z0-9])", "$1")
                .replaceAll("[_.]+", " ")
                .replaceAll("\\btotal total\\b", "total");
        return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
    }

    /** A number that has no format. An exact one keeps all of its digits. */
    public static String number(Number value) {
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
}
