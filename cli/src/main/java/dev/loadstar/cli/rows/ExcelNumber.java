package dev.loadstar.cli.rows;

import dev.loadstar.metric.Heading;
import dev.loadstar.model.MetricFormat;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** A number, a date or a time as a spreadsheet keeps it: a number, and the format that shows it. */
record ExcelNumber(Number value, String format) {
    private static final int MOST_DIGITS = 15;
    private static final int MOST_PLACES = 30;
    private static final double NANOS_PER_DAY = 86_400e9;
    private static final LocalDate DAY_ZERO = LocalDate.of(1899, 12, 30);

    /** Excel counts a 29 February 1900 and other programs do not, so they agree only from here on. */
    private static final LocalDate FIRST_DAY = LocalDate.of(1900, 3, 1);

    private static final LocalDate LAST_DAY = LocalDate.of(9999, 12, 31);

    /** Empty if Excel would change the value. */
    static Optional<ExcelNumber> of(Object value, Optional<Heading> heading) {
        if (value instanceof LocalDate date) {
            return date.isBefore(FIRST_DAY) || date.isAfter(LAST_DAY)
                    ? Optional.empty()
                    : Optional.of(new ExcelNumber(ChronoUnit.DAYS.between(DAY_ZERO, date), "yyyy-mm-dd"));
        }
        if (value instanceof LocalTime time) {
            return time.toNanoOfDay() % 1_000_000 != 0
                    ? Optional.empty()
                    : Optional.of(new ExcelNumber(
                            (double) time.toNanoOfDay() / NANOS_PER_DAY,
                            time.toNanoOfDay() % 1_000_000_000 == 0 ? "hh:mm:ss" : "hh:mm:ss.000"));
        }
        if (value instanceof LocalDateTime moment) {
            return of(moment.toLocalDate(), heading)
                    .flatMap(day -> of(moment.toLocalTime(), heading)
                            .map(time -> new ExcelNumber(
                                    day.value.doubleValue() + time.value.doubleValue(),
                                    day.format + " " + time.format)));
        }
        Number number = (Number) value;
        return isExact(number) ? Optional.of(new ExcelNumber(number, format(number, heading))) : Optional.empty();
    }

    private static boolean isExact(Number number) {
        if (number instanceof Double real) {
            return real == 0 || (Double.isFinite(real) && Math.abs(real) >= Double.MIN_NORMAL);
        }
        BigDecimal decimal = new BigDecimal(number.toString()).stripTrailingZeros();
        return decimal.precision() <= MOST_DIGITS && Math.abs(decimal.scale()) <= Type.MAX_PRECISION;
    }

    private static String format(Number number, Optional<Heading> heading) {
        Optional<MetricFormat> given = heading.flatMap(Heading::format);
        if (given.isPresent()) {
            MetricFormat format = given.get();
            // Excel shows the point of "0.##" even where no digit follows it.
            boolean whole = !format.show(number).matches("(?s).*\\.\\d.*");
            String digits = whole ? format.digits().replaceFirst("\\.#+$", "") : format.digits();
            String pattern = quoted(format.prefix()) + digits + quoted(format.suffix());
            // Each bare percent sign multiplies by a hundred.
            return pattern.replaceFirst("%", "\"%\"").replace("\"\"", "");
        }
        if (number instanceof Double) {
            return "General";
        }
        int places = number instanceof BigDecimal decimal ? Math.min(MOST_PLACES, decimal.scale()) : 0;
        return (heading.filter(Heading::metric).isPresent() ? "#,##0" : "0")
                + (places > 0 ? "." + "0".repeat(places) : "");
    }

    private static String quoted(String text) {
        return '"' + text + '"';
    }
}
