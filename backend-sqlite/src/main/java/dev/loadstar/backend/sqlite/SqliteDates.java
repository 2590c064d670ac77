package dev.loadstar.backend.sqlite;

import dev.loadstar.internal.expression.DatePart;
import dev.loadstar.internal.expression.render.DateRenderer;
import dev.loadstar.type.Type;

/**
 * Dates and times in SQLite, as text of fixed width but for the fraction. Its functions round to milliseconds, so
 * they are given whole seconds, and the fraction is carried beside them.
 */
interface SqliteDates extends DateRenderer {
    @Override
    default String micros(String moment, Type type) {
        return type.equals(Type.TIME)
                ? fill(
                        "(unixepoch('1970-01-01 ' || substr({0}, 1, 8)) * 1000000 + cast(substr({0}, 10) as integer))",
                        moment)
                : fill("(unixepoch(substr({0}, 1, 19)) * 1000000 + cast(substr({0}, 21) as integer))", moment);
    }

    @Override
    default String secondsBetween(String from, String to, Type type) {
        String quick = fill("(unixepoch({1}) - unixepoch({0}))", from, to);
        if (type.equals(Type.DATE)) {
            return quick;
        }
        return fill(
                "case when octet_length({0}) + octet_length({1}) = {2} then {3} else {4} end",
                from, to, type.equals(Type.TIME) ? 16 : 38, quick, DateRenderer.super.secondsBetween(from, to, type));
    }

    @Override
    default String shift(DatePart unit, String count, String moment, Type type) {
        if (unit.isOfClock()) {
            return fill(
                    "(datetime(unixepoch(substr({0}, 1, 19)) + {1} * {2}, 'unixepoch') || substr({0}, 20))",
                    moment, count, unit.seconds());
        }
        String modifiers = unit.months() > 0
                ? fill("({0} * {1}) || ' months', 'floor'", count, unit.months())
                : fill("({0} * {1}) || ' days'", count, unit.seconds() / DatePart.DAY.seconds());
        return fill(
                type.equals(Type.DATE) ? "date({0}, {1})" : "(date(substr({0}, 1, 10), {1}) || substr({0}, 11))",
                moment,
                modifiers);
    }

    @Override
    default String extract(DatePart part, String moment, Type type) {
        int clock = type.equals(Type.TIME) ? 1 : 12;
        return switch (part) {
            case YEAR -> digits(moment, 1, 4);
            case QUARTER -> fill("(({0} + 2) / 3)", digits(moment, 6, 2));
            case MONTH -> digits(moment, 6, 2);
            case DAY -> digits(moment, 9, 2);
            case HOUR -> digits(moment, clock, 2);
            case MINUTE -> digits(moment, clock + 3, 2);
            case SECOND -> digits(moment, clock + 6, 2);
            case WEEK -> ofDay("%V", moment);
            case ISOYEAR -> ofDay("%G", moment);
            case ISODOW -> ofDay("%u", moment);
            case DOW -> ofDay("%w", moment);
            case DOY -> ofDay("%j", moment);
            case EPOCH -> fill("unixepoch(substr({0}, 1, 19))", moment);
            case MILLISECOND, MICROSECOND -> throw new IllegalArgumentException("not a field: " + part);
        };
    }

    private String digits(String moment, int start, int length) {
        return fill("cast(substr({0}, {1}, {2}) as integer)", moment, start, length);
    }

    private String ofDay(String format, String moment) {
        return fill("cast(strftime('{0}', substr({1}, 1, 10)) as integer)", format, moment);
    }

    @Override
    default String truncate(DatePart unit, String moment, Type type) {
        String start = type.equals(Type.DATE) ? "0000-01-01" : "0000-01-01 00:00:00";
        String kept = switch (unit) {
            case QUARTER ->
                fill("substr({0}, 1, 5) || printf('%02d', {1} * 3 - 2)", moment, extract(unit, moment, type));
            case WEEK -> fill("date(substr({0}, 1, 10), '-6 days', 'weekday 1')", moment);
            default -> fill("substr({0}, 1, {1})", moment, width(unit));
        };
        return fill("({0} || '{1}')", kept, start.substring(width(unit)));
    }

    /** The characters of a timestamp up to the end of a unit. */
    private static int width(DatePart unit) {
        return switch (unit) {
            case YEAR -> 4;
            case QUARTER, MONTH -> 7;
            case WEEK, DAY -> 10;
            case HOUR -> 13;
            case MINUTE -> 16;
            case SECOND -> 19;
            case MILLISECOND, MICROSECOND, ISOYEAR, ISODOW, DOW, DOY, EPOCH ->
                throw new IllegalArgumentException("not a unit: " + unit);
        };
    }

    @Override
    default String convertMoment(String moment, Type to) {
        return fill(
                to.equals(Type.DATE)
                        ? "substr({0}, 1, 10)"
                        : to.equals(Type.TIME) ? "substr({0}, 12)" : "({0} || ' 00:00:00')",
                moment);
    }
}
