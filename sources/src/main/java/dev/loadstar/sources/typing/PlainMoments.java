package dev.loadstar.sources.typing;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.Year;
import org.jspecify.annotations.Nullable;

/** The commonest spellings of a date and a timestamp, which mean the same in any file, read without a pattern. */
public final class PlainMoments {
    private static final int DATE_LENGTH = "yyyy-MM-dd".length();
    private static final int SECONDS_LENGTH = "yyyy-MM-dd HH:mm:ss".length();
    private static final int MICRO_DIGITS = 6;

    private PlainMoments() {}

    /** Whether a text begins as ISO 8601 has it, so that it says nothing about the order of day and month. */
    public static boolean beginsWithYear(String text) {
        return text.length() >= DATE_LENGTH
                && text.charAt(4) == '-'
                && text.charAt(7) == '-'
                && digits(text, 0, 4) >= 0;
    }

    /** A valid {@code yyyy-MM-dd}, perhaps with {@code HH:mm:ss} and up to six more digits. Null for any other text. */
    public static @Nullable LocalDateTime read(String text) {
        if (!beginsWithYear(text)) {
            return null;
        }
        int year = digits(text, 0, 4);
        int month = digits(text, 5, 7);
        int day = digits(text, 8, DATE_LENGTH);
        if (year < 1
                || month < 1
                || month > 12
                || day < 1
                || day > Month.of(month).length(Year.isLeap(year))) {
            return null;
        }
        LocalTime time = text.length() == DATE_LENGTH ? LocalTime.MIDNIGHT : time(text);
        return time == null ? null : LocalDate.of(year, month, day).atTime(time);
    }

    private static @Nullable LocalTime time(String text) {
        if (text.length() < SECONDS_LENGTH
                || (text.charAt(DATE_LENGTH) != ' ' && text.charAt(DATE_LENGTH) != 'T')
                || text.charAt(13) != ':'
                || text.charAt(16) != ':') {
            return null;
        }
        int hour = digits(text, 11, 13);
        int minute = digits(text, 14, 16);
        int second = digits(text, 17, SECONDS_LENGTH);
        int micros = text.length() == SECONDS_LENGTH ? 0 : micros(text);
        return (hour | minute | second | micros) < 0 || hour > 23 || minute > 59 || second > 59
                ? null
                : LocalTime.of(hour, minute, second, micros * 1000);
    }

    private static int micros(String text) {
        int places = text.length() - SECONDS_LENGTH - 1;
        if (text.charAt(SECONDS_LENGTH) != '.' || places < 1 || places > MICRO_DIGITS) {
            return -1;
        }
        int micros = digits(text, SECONDS_LENGTH + 1, text.length());
        for (; places < MICRO_DIGITS; places++) {
            micros *= 10;
        }
        return micros;
    }

    /** Negative unless there are only digits. */
    private static int digits(String text, int start, int end) {
        int number = 0;
        for (int i = start; i < end; i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            number = number * 10 + digit;
        }
        return number;
    }
}
