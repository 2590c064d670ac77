package dev.loadstar.spi.source;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;

/**
 * The start of an incremental read. It must give the rows whose mark is NULL or at or after the value, and may give
 * others too.
 *
 * @param mark one of the mapped columns
 * @param value a {@code Long}, or for a date or a timestamp a {@code LocalDateTime} in the model's time zone
 */
public record WatermarkBound(Mapping mark, Object value) {
    /** For a time: the first instant whose local time reaches it, allowing for clock changes. */
    public Instant earliestInstant(ZoneId timezone) {
        LocalDateTime time = (LocalDateTime) value;
        ZoneOffsetTransition change = timezone.getRules().getTransition(time);
        if (change == null) {
            return time.atZone(timezone).toInstant();
        }
        return time.toInstant(change.isGap() ? change.getOffsetAfter() : change.getOffsetBefore());
    }

    /** The earlier of the local time and that instant in UTC, for a server whose column may hold either. */
    public LocalDateTime earliestLocalOrUtc(ZoneId timezone) {
        LocalDateTime time = (LocalDateTime) value;
        LocalDateTime universal = LocalDateTime.ofInstant(earliestInstant(timezone), ZoneOffset.UTC);
        return universal.isBefore(time) ? universal : time;
    }
}
