package dev.loadstar.sources.typing;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.spi.source.CellFormat;
import dev.loadstar.spi.source.CountedTime;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Dates, times and timestamps from text, in ISO 8601 or in a column's own format. */
final class DateTimeParser {
    private static final String CLOCK = "(\\d\\d):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,6})\\d*+)?)?";
    private static final Pattern TIME = Pattern.compile(CLOCK);
    private static final Pattern TIMESTAMP = Pattern.compile(
            "(\\d{4})-(\\d\\d)-(\\d\\d)(?:[ T]" + CLOCK + "(?: ?(Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d)?))?)?");
    private static final int LAST_YEAR = 9999;

    private final Type type;
    private final ZoneId zone;
    private final @Nullable DatePattern formatter;
    private final @Nullable CountedTime count;

    /** The zone of cells without an offset, if they are instants too. */
    private final @Nullable ZoneId written;

    private final String complaint;

    DateTimeParser(Column column, CellFormat cells, ZoneId zone) {
        Optional<String> format = cells.pattern();
        this.type = column.type();
        this.zone = zone;
        this.count = cells.counted().orElse(null);
        this.formatter = format.filter(any -> cells.counted().isEmpty())
                .map(pattern -> formatter(column, pattern, cells))
                .orElse(null);
        this.written = cells.readAs(type, zone).utc()
                ? ZoneOffset.UTC
                : cells.timezone().orElse(null);
        String iso =
                type.equals(Type.TIME) ? "HH:mm:ss" : type.equals(Type.DATE) ? "yyyy-MM-dd" : "yyyy-MM-dd HH:mm:ss";
        this.complaint = "is not a " + type + " of the form " + format.orElse(iso);
    }

    /** A {@code LocalDate}, {@code LocalTime} or {@code LocalDateTime}, as the type has it. */
    Object read(String text) throws BadValue {
        try {
            if (type.equals(Type.TIME)) {
                if (count != null) {
                    return CountedMoments.time(text);
                }
                return formatter == null
                        ? clock(match(TIME, text), 1)
                        : LocalTime.from(formatter.parse(text)).truncatedTo(ChronoUnit.MICROS);
            }
            Temporal value = moment(text);
            LocalDateTime timestamp =
                    value instanceof Instant instant ? LocalDateTime.ofInstant(instant, zone) : (LocalDateTime) value;
            if (timestamp.getYear() < 1 || timestamp.getYear() > LAST_YEAR) {
                throw new BadValue(
                        "is outside the years 1 to " + LAST_YEAR + (count == null ? "" : " as " + count.word()));
            }
            if (type.equals(Type.TIMESTAMP)) {
                return timestamp;
            }
            if (!timestamp.toLocalTime().equals(LocalTime.MIDNIGHT)) {
                throw new BadValue("has a time of day, so it is a timestamp and not a date");
            }
            return timestamp.toLocalDate();
        } catch (DateTimeException e) {
            throw new BadValue(complaint);
        }
    }

    /** What {@link Offsets} keeps beside the timestamp. */
    @Nullable
    Long offset(String text) throws BadValue {
        try {
            return moment(text) instanceof Instant instant ? Offsets.at(instant, zone.getRules()) : null;
        } catch (DateTimeException e) {
            throw new BadValue(complaint);
        }
    }

    /** An {@code Instant} if the text has an offset or a zone, and else a {@code LocalDateTime}. */
    private Temporal moment(String text) throws BadValue {
        Temporal moment = count != null
                ? CountedMoments.moment(count, text)
                : formatter == null ? iso(text) : moment(formatter.parse(formatter.withOffset(text)));
        if (written == null || !(moment instanceof LocalDateTime value)) {
            return moment;
        }
        if (written.getRules().getValidOffsets(value).isEmpty()) {
            throw new BadValue("is a time that the clocks skipped in the column's `timezone`, " + written);
        }
        return value.atZone(written).toInstant();
    }

    private Temporal iso(String text) throws BadValue {
        LocalDateTime plain = PlainMoments.read(text);
        if (plain != null) {
            return plain;
        }
        Matcher parts = match(TIMESTAMP, text);
        LocalDateTime value = LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3))
                .atTime(clock(parts, 4));
        String offset = parts.group(8);
        return offset == null ? value : value.atZone(ZoneId.of(offset)).toInstant();
    }

    private Matcher match(Pattern pattern, String text) throws BadValue {
        Matcher parts = pattern.matcher(text);
        if (!parts.matches()) {
            throw new BadValue(complaint);
        }
        return parts;
    }

    private static LocalTime clock(Matcher parts, int first) {
        String fraction = parts.group(first + 3);
        int nanos = fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9));
        return LocalTime.of(number(parts, first), number(parts, first + 1), number(parts, first + 2), nanos);
    }

    private static int number(Matcher parts, int group) {
        String digits = parts.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    private static Temporal moment(TemporalAccessor parsed) {
        if (parsed.isSupported(ChronoField.INSTANT_SECONDS)) {
            return Instant.from(parsed).truncatedTo(ChronoUnit.MICROS);
        }
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if (time == null && Stream.of(ChronoField.values()).anyMatch(f -> f.isTimeBased() && parsed.isSupported(f))) {
            throw new DateTimeException("part of a time, such as an hour of 12 without AM or PM");
        }
        return LocalDate.from(parsed).atTime(time == null ? LocalTime.MIDNIGHT : time.truncatedTo(ChronoUnit.MICROS));
    }

    /** A strict parser of the pattern, which must be able to read back what it writes. */
    private static DatePattern formatter(Column column, String pattern, CellFormat cells) {
        try {
            DatePattern formatter = new DatePattern(pattern, cells);
            LocalDateTime value = LocalDateTime.of(cells.firstYear() + 74, 11, 23, 14, 35, 46);
            TemporalAccessor sample = formatter.parse(formatter.format(value.atZone(ZoneId.of("UTC"))));
            if (column.type().equals(Type.TIME)
                    ? !sample.isSupported(ChronoField.NANO_OF_DAY)
                    : moment(sample) instanceof LocalDateTime read && read.getYear() != value.getYear()) {
                throw new DateTimeException("incomplete");
            }
            return formatter;
        } catch (IllegalArgumentException e) {
            throw unusable(column, pattern, "is not a java.time pattern (" + e.getMessage() + ")");
        } catch (DateTimeException e) {
            throw unusable(column, pattern, "does not determine a " + column.type());
        }
    }

    static LoadstarException unusable(Column column, String pattern, String why) {
        return Fault.MODEL.failure("The `format` " + Values.show(pattern) + " of column '" + column.name() + "' " + why
                + ". A pattern looks like dd/MM/yyyy HH:mm:ss, or M/d/yyyy h:mm a.");
    }
}
