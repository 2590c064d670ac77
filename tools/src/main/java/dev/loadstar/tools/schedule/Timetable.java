package dev.loadstar.tools.schedule;

import dev.loadstar.internal.model.Cron;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;

/**
 * A cron expression in a time zone. A time of day that a clock change skips is due when the gap ends, and one that it
 * repeats is due the first time. An expression that matches every hour follows the clock as it goes.
 */
record Timetable(Cron cron, ZoneId zone) {
    Instant firstAfter(Instant after) {
        ZoneRules rules = zone.getRules();
        Instant from = after.plusNanos(1);
        // Each round searches one stretch of time in which the offset stays the same.
        while (true) {
            ZoneOffset offset = rules.getOffset(from);
            LocalDateTime start = LocalDateTime.ofInstant(from, offset);
            ZoneOffsetTransition began = rules.previousTransition(from.plusNanos(1));
            if (began != null && !cron.isHourly()) {
                if (began.getInstant().equals(from)
                        && cron.firstFrom(began.getDateTimeBefore()).isBefore(start)) {
                    return from;
                }
                if (start.isBefore(began.getDateTimeBefore())) {
                    start = began.getDateTimeBefore();
                }
            }
            Instant due = cron.firstFrom(start).toInstant(offset);
            ZoneOffsetTransition ends = rules.nextTransition(from);
            if (ends == null || due.isBefore(ends.getInstant())) {
                return due;
            }
            from = ends.getInstant();
        }
    }
}
