package dev.loadstar.internal.stage.scan;

import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.graph.Watermark;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.type.Type;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Optional;

/** The arithmetic of a watermark. A mark is a {@code Long}, or a {@code LocalDateTime} in the model's time zone. */
public record WatermarkValues(Session session, Watermark watermark) {
    private static final LocalDateTime EARLIEST = LocalDateTime.of(1, 1, 3, 0, 0);

    /** Where the read after a mark starts; empty if that is before all values. */
    public static Optional<Object> bound(Watermark watermark, ZoneId timezone, Object mark) {
        long lookback = watermark.lookback();
        if (mark instanceof Long number) {
            return number < Long.MIN_VALUE + lookback ? Optional.empty() : Optional.of(number - lookback);
        }
        LocalDateTime time = (LocalDateTime) mark;
        if (ChronoUnit.SECONDS.between(EARLIEST, time) < lookback) {
            return Optional.empty();
        }
        // In the hour that a clock repeats, a later change can have an earlier time.
        ZoneOffsetTransition change = timezone.getRules().getTransition(time);
        LocalDateTime start = change != null && change.isOverlap() ? change.getDateTimeAfter() : time;
        LocalDateTime byClock = start.minusSeconds(lookback);
        LocalDateTime elapsed = start.atZone(timezone).minusSeconds(lookback).toLocalDateTime();
        LocalDateTime bound = byClock.isBefore(elapsed) ? byClock : elapsed;
        return Optional.of(watermark.column().type().equals(Type.DATE) ? bound.truncatedTo(ChronoUnit.DAYS) : bound);
    }

    /** Deletes what a source gave beyond what it was asked for. */
    public void trim(String table, Object bound) {
        session.execute(SqlStatement.delete(table, Optional.of(Sql.of("{} < {}", column(), literal(bound)))));
    }

    /** Counts the rows that are not past a mark, which an earlier read will have had. */
    public long countUpTo(String table, Optional<Object> mark) {
        Sql old = mark.map(last -> Sql.of(" where {column} is null or {column} <= {mark}")
                        .with("column", column())
                        .with("mark", literal(last)))
                .orElse(Sql.EMPTY);
        return session.number(Sql.of("select count(*) from {}{}", Sql.table(table), old));
    }

    /** The greatest of the last mark and the table's values that are not after the moment of the read. */
    public Optional<Object> next(String table, Optional<Object> last, LocalDateTime moment) {
        Sql limit = type().hasDate() ? Sql.of(" where {} <= {}", column(), literal(moment)) : Sql.EMPTY;
        Sql query = Sql.of("select max({column}) from {table}{limit}")
                .with("column", column())
                .with("table", Sql.table(table))
                .with("limit", limit);
        Object greatest = session.query(query, List.of(type())).get(0).values().get(0);
        Object found = greatest instanceof LocalDate day ? day.atStartOfDay() : greatest;
        return found == null || (last.isPresent() && isBefore(found, last.get())) ? last : Optional.of(found);
    }

    private static boolean isBefore(Object mark, Object other) {
        return mark instanceof Long number
                ? number < (Long) other
                : ((LocalDateTime) mark).isBefore((LocalDateTime) other);
    }

    private Sql literal(Object mark) {
        return session.literal(type().equals(Type.DATE) ? ((LocalDateTime) mark).toLocalDate() : mark, type());
    }

    private Sql column() {
        return Sql.name(watermark.column().name());
    }

    private Type type() {
        return watermark.column().type();
    }
}
