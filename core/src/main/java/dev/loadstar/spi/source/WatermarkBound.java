package dev.loadstar.spi.source;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;

/**
 * The rows that a read must give: those whose mark is NULL, or at or after a bound. It may give others too.
 *
 * @param mark one of the mapped columns
 * @param value a {@code Long}, or for a date or a timestamp a {@code LocalDateTime} in the model's time zone
 */
public record WatermarkBound(Mapping mark, Object value) {
    /** For a bound that is a time: no instant before this one has a local time at or after it. */
    public Instant earliestInstant(ZoneId timezone) {
        LocalDateTime time = (LocalDateTime) value;
        ZoneOffsetTransition change = timezone.getRules().getTransition(time);
        if (change == null) {
            return time.atZone(timezone).toInstant();
        }
        return time.toInstant(change.isGap() ? change.getOffsetAfter() : change.getOffsetBefore());
    }

    /** The same for a server that shows instants in UTC, and cannot tell them from the model's local times. */
    public LocalDateTime earliestLocalOrUtc(ZoneId timezone) {
        LocalDateTime time = (LocalDateTime) value;
        LocalDateTime universal = LocalDateTime.ofInstant(earliestInstant(timezone), ZoneOffset.UTC);
        return universal.isBefore(time) ? universal : time;
    }
}
