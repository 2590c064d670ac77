package dev.loadstar.sources.csv;

import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.type.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.time.ZoneId;
import java.time.zone.ZoneRules;
import java.util.stream.LongStream;

/**
 * Parses the commonest forms of numbers and times straight from bytes. Each method leaves its result in {@link #value}
 * and gives the next position, or gives {@link #NOT_PARSED}. The text must end in a line break, which stops each loop.
 */
final class ByteParser {
    static final int NOT_PARSED = -1;
    private static final long LOCAL = Long.MIN_VALUE;

    private static final int LONG_DIGITS = 18;
    private static final long EXACT_IN_A_DOUBLE = 1L << 53;
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final long SECONDS_PER_DAY = 86_400;
    private static final long[] TENS =
            LongStream.iterate(1, power -> power * 10).limit(LONG_DIGITS + 1).toArray();

    /** As a batch holds it; a double as its bits, and a decimal unscaled. */
    long value;

    private final byte mark;
    private final ZoneRules zone;
    private long epochSecond;
    private int decimals;
    private int lastDate = -1;
    private long lastDay;

    ByteParser(char decimalMark, ZoneId zone) {
        mark = (byte) decimalMark;
        this.zone = zone.getRules();
    }

    int integer(byte[] text, int start, FastColumn column) {
        int end = number(text, start, column);
        if (decimals == 0 || end == NOT_PARSED) {
            return end;
        }
        boolean whole = value % TENS[decimals] == 0;
        value /= TENS[decimals];
        return whole ? end : NOT_PARSED;
    }

    int decimal(byte[] text, int start, FastColumn column) {
        Type type = column.type();
        int end = number(text, start, column);
        int digits = Math.min(type.precision(), LONG_DIGITS);
        int missing = type.scale() - decimals;
        if (end == NOT_PARSED || missing < 0 || missing > digits || Math.abs(value) >= TENS[digits - missing]) {
            return NOT_PARSED;
        }
        value *= TENS[missing];
        return end;
    }

    /** Both sides of the division are exact, so it gives the nearest double. */
    int real(byte[] text, int start, FastColumn column) {
        int end = number(text, start, column);
        if (end == NOT_PARSED) {
            return NOT_PARSED;
        }
        value = Double.doubleToRawLongBits(
                Math.abs(value) <= EXACT_IN_A_DOUBLE
                        ? (double) value / (double) TENS[decimals]
                        : Double.parseDouble(value + "e-" + decimals));
        return end;
    }

    /** Digits with an optional minus and an optional fraction, as one whole number and its {@link #decimals}. */
    private int number(byte[] text, int start, FastColumn column) {
        int first = text[start] == '-' ? start + 1 : start;
        int at = first;
        long digits = 0;
        int digit;
        while ((digit = text[at] - '0') >= 0 && digit <= 9) {
            digits = digits * 10 + digit;
            at++;
        }
        int whole = at - first;
        int fraction = 0;
        if (text[at] == mark) {
            int point = at++;
            while ((digit = text[at] - '0') >= 0 && digit <= 9) {
                digits = digits * 10 + digit;
                at++;
            }
            fraction = at - point - 1;
            if (fraction == 0 || (fraction == 3 && column.pointsAreAmbiguous())) {
                return NOT_PARSED;
            }
            column.points().see(fraction == 3 && whole >= 1 && whole <= 3 && text[first] != '0');
        }
        decimals = fraction;
        value = first == start ? digits : -digits;
        return whole == 0 || whole + fraction > LONG_DIGITS ? NOT_PARSED : at;
    }

    int date(byte[] text, int start) {
        int century = pair(text, start);
        int year = pair(text, start + 2);
        int month = pair(text, start + 5);
        int day = pair(text, start + 8);
        if ((year | month | day) < 0 || century < 10 || text[start + 4] != '-' || text[start + 7] != '-') {
            return NOT_PARSED;
        }
        int date = ((century * 100 + year) * 100 + month) * 100 + day;
        if (date != lastDate) {
            if (month < 1 || month > 12 || day < 1 || day > Month.of(month).length(Year.isLeap(date / 10_000))) {
                return NOT_PARSED;
            }
            lastDay = LocalDate.of(date / 10_000, month, day).toEpochDay();
            lastDate = date;
        }
        value = lastDay;
        return start + 10;
    }

    int time(byte[] text, int start) {
        int hour = pair(text, start);
        int minute = pair(text, start + 3);
        int second = pair(text, start + 6);
        if ((hour | minute | second) < 0
                || hour > 23
                || minute > 59
                || second > 59
                || text[start + 2] != ':'
                || text[start + 5] != ':') {
            return NOT_PARSED;
        }
        value = (hour * 3600L + minute * 60L + second) * MICROS_PER_SECOND;
        int at = start + 8;
        if (text[at] != '.') {
            return at;
        }
        int first = ++at;
        for (long weight = MICROS_PER_SECOND / 10; text[at] >= '0' && text[at] <= '9'; weight /= 10) {
            value += (text[at++] - '0') * weight;
        }
        return at == first || at - first > 9 ? NOT_PARSED : at;
    }

    /** Whether the last timestamp had an offset. */
    boolean isInstant() {
        return epochSecond != LOCAL;
    }

    /** What {@link Offsets} keeps beside the last timestamp. */
    long offset() {
        return Offsets.at(Instant.ofEpochSecond(epochSecond), zone);
    }

    int timestamp(byte[] text, int start) {
        epochSecond = LOCAL;
        int at = date(text, start);
        if (at == NOT_PARSED) {
            return NOT_PARSED;
        }
        long midnight = value * SECONDS_PER_DAY * MICROS_PER_SECOND;
        if (text[at] != ' ' && text[at] != 'T') {
            value = midnight;
            return at;
        }
        at = time(text, at + 1);
        value += midnight;
        return at != NOT_PARSED && (text[at] == 'Z' || text[at] == '+' || text[at] == '-') ? instant(text, at) : at;
    }

    /** Moves the timestamp that was read to the model's zone, by the offset that follows it. */
    private int instant(byte[] text, int start) {
        int end = start + 1;
        if (text[start] != 'Z') {
            int hours = pair(text, start + 1);
            int minutes = text[start + 3] == ':' ? pair(text, start + 4) : 0;
            if ((hours | minutes) < 0 || hours > 14 || minutes > 59) {
                return NOT_PARSED;
            }
            end = start + (text[start + 3] == ':' ? 6 : 3);
            value -= (text[start] == '-' ? -1 : 1) * (hours * 3600L + minutes * 60L) * MICROS_PER_SECOND;
        }
        epochSecond = Math.floorDiv(value, MICROS_PER_SECOND);
        value += zone.getOffset(Instant.ofEpochSecond(epochSecond)).getTotalSeconds() * MICROS_PER_SECOND;
        return lastDate < 9000_00_00 ? end : NOT_PARSED;
    }

    /** Two digits, or a negative number. */
    private static int pair(byte[] text, int start) {
        int tens = text[start] - '0';
        int ones = text[start + 1] - '0';
        return (tens | ones | (9 - tens) | (9 - ones)) < 0 ? -1 : tens * 10 + ones;
    }
}
