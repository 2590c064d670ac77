package dev.loadstar.sources.xlsx;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.sources.table.DoubleDigits;
import dev.loadstar.sources.table.TypedCell;
import dev.loadstar.sources.table.TypedCell.Kind;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Interprets a cell's number by its format, which is all that marks a date in a workbook. */
final class NumberFormat {
    private static final Pattern ELAPSED = Pattern.compile("\\[(h+|m+|s+)]");
    private static final Pattern DECORATION = Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[[^]]*]|general|am/pm|a/p");
    private static final Pattern PADDED = Pattern.compile("00[0 -]*");
    private static final Pattern DIGITS = Pattern.compile("-?\\d+");

    private static final long DAY = Duration.ofDays(1).toMillis();
    private static final int HALF_MILLISECOND = 500_000;
    private static final int LAST_DAY = 2_958_465;

    /** The 1900 system counts a 29 February 1900, which never was. */
    private static final int FALSE_LEAP_DAY = 60;

    private final boolean from1904;
    private final boolean date;
    private final boolean time;
    private final boolean elapsed;
    private final String mask;

    NumberFormat(int id, @Nullable String code, boolean from1904) {
        this.from1904 = from1904;
        String whole = (code == null ? eastAsian(id) : code).toLowerCase(Locale.ROOT);
        String letters = DECORATION.matcher(whole).replaceAll("").replaceFirst("(?s);.*", "");
        elapsed = ELAPSED.matcher(whole).find();
        time = elapsed || letters.contains("h") || letters.contains("s");
        date = letters.contains("y") || letters.contains("d") || (letters.contains("m") && !time);
        String bare = whole.replaceAll("[\\\\\"]", "");
        mask = PADDED.matcher(bare).matches() ? bare : "";
    }

    /** The built-in formats whose codes depend on the language, and which a file does not spell out. */
    private static String eastAsian(int id) {
        if (id == 32 || id == 33) {
            return "h:mm";
        }
        return (id >= 27 && id <= 36) || (id >= 50 && id <= 58) ? "yyyy-mm-dd" : "";
    }

    TypedCell cell(String raw) {
        double number = Double.parseDouble(raw);
        if (!Double.isFinite(number)) {
            return TypedCell.text(raw);
        }
        if (date || time) {
            return moment(number, raw);
        }
        String plain = DIGITS.matcher(raw).matches()
                ? raw
                : DoubleDigits.significant(number).stripTrailingZeros().toPlainString();
        boolean padded = !mask.isEmpty() && number >= 0 && plain.indexOf('.') < 0;
        return padded ? new TypedCell(Kind.CODE, padded(plain), plain) : TypedCell.of(Kind.NUMBER, plain);
    }

    /** A cell that holds a date, time or duration as ISO 8601 has it. It is read as the number that it stands for would be. */
    TypedCell isoCell(String written) {
        String local = written.replaceFirst("Z$", "").replaceFirst("^T", "").replaceFirst("(\\.\\d{9})\\d+", "$1");
        try {
            if (local.startsWith("P") || local.indexOf('-') < 0) {
                Duration span = local.startsWith("P")
                        ? Duration.parse(local)
                        : Duration.ofNanos(LocalTime.parse(local).toNanoOfDay());
                return new NumberFormat(0, "[h]", from1904)
                        .moment((span.getSeconds() + span.getNano() / 1e9) * 1000 / DAY, written);
            }
            LocalDateTime at = (local.contains("T")
                            ? LocalDateTime.parse(local)
                            : LocalDate.parse(local).atStartOfDay())
                    .plusNanos(HALF_MILLISECOND)
                    .truncatedTo(ChronoUnit.MILLIS);
            // A time of day, or a duration, is written as a moment so long after the start of the calendar.
            long days = ChronoUnit.DAYS.between(
                    from1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, 30), at.toLocalDate());
            if (time && !date && (elapsed || days == 0 || (days == 1 && !from1904))) {
                return moment((elapsed ? days : 0) + at.toLocalTime().toNanoOfDay() / 1e6 / DAY, written);
            }
            return dated(at.toLocalDate(), at.toLocalTime());
        } catch (DateTimeException notLocal) {
            // One with an offset is left to the column's type, as any text is.
            return TypedCell.text(written);
        }
    }

    private String padded(String digits) {
        char[] shown = mask.toCharArray();
        int left = digits.length();
        for (int i = shown.length - 1; i >= 0 && left > 0; i--) {
            if (shown[i] == '0') {
                shown[i] = digits.charAt(--left);
            }
        }
        return digits.substring(0, left) + new String(shown);
    }

    private TypedCell moment(double serial, String raw) {
        long milliseconds = Math.round(serial * DAY);
        long days = milliseconds / DAY;
        if (serial < 0 || days > LAST_DAY - (from1904 ? 1462 : 0)) {
            return TypedCell.text(raw + " (formatted as a date, but outside the calendar)");
        }
        LocalTime clock = LocalTime.MIDNIGHT.plus(milliseconds % DAY, ChronoUnit.MILLIS);
        if (days == 0 && (!date || (!from1904 && milliseconds > 0))) {
            return TypedCell.of(Kind.TIME, Values.format(clock));
        }
        if (elapsed) {
            return TypedCell.text(
                    (days * 24 + clock.getHour()) + Values.format(clock).substring(2));
        }
        if (!from1904 && (days == 0 || days == FALSE_LEAP_DAY)) {
            return TypedCell.text(days == 0 ? "1900-01-00" : "1900-02-29");
        }
        LocalDate origin =
                from1904 ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, days < FALSE_LEAP_DAY ? 31 : 30);
        return dated(origin.plusDays(days), clock);
    }

    private TypedCell dated(LocalDate day, LocalTime clock) {
        return time || !clock.equals(LocalTime.MIDNIGHT)
                ? TypedCell.of(Kind.TIMESTAMP, Values.format(day.atTime(clock)))
                : TypedCell.of(Kind.DATE, day.toString());
    }
}
