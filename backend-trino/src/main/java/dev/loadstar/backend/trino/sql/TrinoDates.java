package dev.loadstar.backend.trino.sql;

import dev.loadstar.internal.expression.DatePart;
import dev.loadstar.internal.expression.render.DateRenderer;
import dev.loadstar.type.Type;

/** Dates and times in Trino's SQL, whose own functions count no unit below the millisecond. */
interface TrinoDates extends DateRenderer {
    @Override
    default String extract(DatePart part, String moment, Type type) {
        String subject = type.equals(Type.DATE) && part.isOfClock() ? cast(moment, Type.TIMESTAMP) : moment;
        return switch (part) {
            case EPOCH -> seconds(moment, type);
            case ISOYEAR -> fill("year_of_week({0})", subject);
            case ISODOW -> fill("day_of_week({0})", subject);
            case DOW -> fill("(day_of_week({0}) % 7)", subject);
            default -> fill("{0}({1})", part, subject);
        };
    }

    /** The whole seconds since 1970, or for a time since midnight. */
    private String seconds(String moment, Type type) {
        if (type.equals(Type.DATE)) {
            return fill("(date_diff('day', date '1970-01-01', {0}) * 86400)", moment);
        }
        return fill(
                "date_diff('second', {0}, date_trunc('second', {1}))",
                type.equals(Type.TIME) ? "time '00:00:00.000000'" : "timestamp '1970-01-01 00:00:00.000000'", moment);
    }

    @Override
    default String micros(String moment, Type type) {
        String fraction =
                type.equals(Type.DATE) ? "0" : fill("cast(substr(cast({0} as varchar), -6) as bigint)", moment);
        return fill("({0} * {1} + {2})", seconds(moment, type), MICROS_PER_SECOND, fraction);
    }

    /** Trino's own cast of a timestamp before 1970 gives a time below zero. */
    @Override
    default String convertMoment(String moment, Type to) {
        return cast(to.equals(Type.TIME) ? fill("substr(cast({0} as varchar), -15)", moment) : moment, to);
    }

    /** A constant far out of range would stop the planner, even in an arm that no row reaches. */
    @Override
    default String shift(DatePart unit, String count, String moment, Type type) {
        long most = unit.months() > 0 ? 240_000 / unit.months() : 7_320_000 * DatePart.DAY.seconds() / unit.seconds();
        String bounded = fill("greatest(least({0}, {1}), -{1})", count, most);
        if (most <= Integer.MAX_VALUE) {
            return fill("date_add('{0}', {1}, {2})", unit, bounded, moment);
        }
        // Trino takes a count of 32 bits, which is only 68 years of seconds.
        long perDay = DatePart.DAY.seconds() / unit.seconds();
        return fill("date_add('{0}', {1} % {3}, date_add('day', {1} / {3}, {2}))", unit, bounded, moment, perDay);
    }
}
