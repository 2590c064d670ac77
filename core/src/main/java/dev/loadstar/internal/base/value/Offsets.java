package dev.loadstar.internal.base.value;

import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.List;

/**
 * Tells apart instants that a zone's clock shows alike. Where the model's zone changes its clocks, each timestamp column
 * of staging and of the star has a hidden integer column beside it.
 *
 * <p>That is NULL if the cell had no offset. Otherwise it is the zone's offset at that instant, in seconds; and while the
 * clock repeats an hour, plus {@link #REPEAT} for each second that is left of the repeat.
 */
public final class Offsets {
    public static final long REPEAT = 1_000_000;

    private static final String PREFIX = "_offset_";
    private static final long DAY = Duration.ofDays(1).toSeconds();

    private Offsets() {}

    /** Whether a zone has changed its clocks since 1970. */
    public static boolean vary(ZoneId zone) {
        return zone.getRules().nextTransition(Instant.EPOCH) != null;
    }

    /** The hidden column of a timestamp column. */
    public static Column columnOf(String timestamp) {
        String name = PREFIX + timestamp;
        boolean fits = name.getBytes(StandardCharsets.UTF_8).length <= Names.LONGEST;
        return new Column(fits ? name : PREFIX + Fingerprint.of(timestamp), Type.INTEGER);
    }

    /** The hidden columns that some columns need in a zone. */
    public static List<Column> columnsOf(List<Column> columns, ZoneId zone) {
        return columns.stream()
                .filter(column -> column.type().equals(Type.TIMESTAMP) && vary(zone))
                .map(column -> columnOf(column.name()))
                .toList();
    }

    public static boolean isColumn(String name) {
        return name.startsWith(PREFIX);
    }

    /** What the hidden column holds for an instant. */
    public static long at(Instant instant, ZoneRules zone) {
        int offset = zone.getOffset(instant).getTotalSeconds();
        if (zone.getOffset(instant.minusSeconds(DAY)).getTotalSeconds() <= offset) {
            return offset;
        }
        ZoneOffsetTransition back = zone.previousTransition(instant.plusNanos(1));
        long left = back.toEpochSecond() - back.getDuration().toSeconds() - instant.getEpochSecond();
        return offset + REPEAT * Math.max(0, left);
    }

    /** A local time that never goes back: the second pass of a repeated hour is squeezed into the last second of the first. */
    public static LocalDateTime steadily(Instant instant, ZoneId zone) {
        ZonedDateTime time = instant.atZone(zone);
        ZoneOffsetTransition change = zone.getRules().getTransition(time.toLocalDateTime());
        if (change == null || !time.getOffset().equals(change.getOffsetAfter())) {
            return time.toLocalDateTime().truncatedTo(ChronoUnit.MICROS);
        }
        Duration pressed = Duration.between(change.getInstant(), instant)
                .dividedBy(-change.getDuration().toSeconds());
        return change.getDateTimeBefore().minusSeconds(1).plus(pressed).truncatedTo(ChronoUnit.MICROS);
    }

    /** An instant as the local timestamp of a zone, followed by its offset where that varies and is in whole minutes. */
    public static String format(Instant instant, ZoneId zone) {
        ZonedDateTime time = instant.atZone(zone);
        boolean needed = vary(zone) && time.getOffset().getTotalSeconds() % 60 == 0;
        return Values.format(time.toLocalDateTime())
                + (needed ? time.getOffset().getId() : "");
    }
}
