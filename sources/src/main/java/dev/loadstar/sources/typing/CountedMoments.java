package dev.loadstar.sources.typing;

import dev.loadstar.spi.source.CountedTime;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.util.regex.Pattern;

/** Moments from numbers. A text that is none throws {@link DateTimeException}, as with a pattern. */
final class CountedMoments {
    /** A comma after four digits groups nothing, so it is a decimal mark. */
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(?:\\d{1,30}(?:\\.\\d{0,30})?|(?:0|\\d{4,30}),\\d{1,30})(?:[eE][+-]?\\d\\d?)?");

    private static final long MILLIS_A_DAY = 86_400_000;
    private static final BigDecimal SECONDS_A_DAY = BigDecimal.valueOf(86_400);

    /** Spreadsheets count a 29 February 1900, which never was. */
    private static final int FALSE_LEAP_DAY = 60;

    private CountedMoments() {}

    /** An {@code Instant} for an epoch, and a {@code LocalDateTime} for a spreadsheet's days. */
    static Temporal moment(CountedTime count, String text) {
        BigDecimal number = number(text);
        return switch (count) {
            case EPOCH_SECONDS -> sinceEpoch(number.movePointRight(6));
            case EPOCH_MILLIS -> sinceEpoch(number.movePointRight(3));
            case EPOCH_MICROS -> sinceEpoch(number);
            case EXCEL -> sinceSheetStart(millis(number));
        };
    }

    /** A spreadsheet's time of day, which is a fraction of 1. */
    static LocalTime time(String text) {
        return LocalTime.ofNanoOfDay(Math.min(MILLIS_A_DAY, Math.max(-1, millis(number(text)))) * 1_000_000);
    }

    private static BigDecimal number(String text) {
        if (!NUMBER.matcher(text).matches()) {
            throw new DateTimeException("no number");
        }
        return new BigDecimal(text.replace(',', '.'));
    }

    private static Instant sinceEpoch(BigDecimal micros) {
        return Instant.EPOCH.plus(whole(micros.setScale(0, RoundingMode.FLOOR)), ChronoUnit.MICROS);
    }

    private static Temporal sinceSheetStart(long millis) {
        long days = Math.floorDiv(millis, MILLIS_A_DAY);
        if (days < 1 || days == FALSE_LEAP_DAY) {
            throw new DateTimeException("no day");
        }
        return LocalDate.of(1899, 12, days < FALSE_LEAP_DAY ? 31 : 30)
                .atStartOfDay()
                .plus(millis, ChronoUnit.MILLIS);
    }

    /** Few times are exact as fractions of a day, so a whole second is meant if it would be written with these digits. */
    private static long millis(BigDecimal days) {
        BigDecimal seconds = days.multiply(SECONDS_A_DAY);
        BigDecimal nearest = seconds.setScale(0, RoundingMode.HALF_UP);
        boolean meant = nearest.divide(SECONDS_A_DAY, days.scale(), RoundingMode.HALF_UP)
                        .compareTo(days)
                == 0;
        return whole((meant ? nearest : seconds).movePointRight(3).setScale(0, RoundingMode.HALF_UP));
    }

    private static long whole(BigDecimal number) {
        if (number.toBigInteger().bitLength() >= Long.SIZE) {
            throw new DateTimeException("too large");
        }
        return number.longValue();
    }
}
