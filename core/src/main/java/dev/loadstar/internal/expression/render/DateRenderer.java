package dev.loadstar.internal.expression.render;

import dev.loadstar.internal.expression.DatePart;
import dev.loadstar.internal.expression.Expression.Dated;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.type.Type;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** The functions of dates and times, from a few that each engine supplies. */
public interface DateRenderer extends RendererBase {
    long MICROS_PER_SECOND = 1_000_000;
    long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

    default String micros(String moment, Type type) {
        return fill(Template.MICROS, moment);
    }

    /** A date or a timestamp moved by at most 10,000 years' worth of a unit. */
    String shift(DatePart unit, String count, String moment, Type type);

    default String dated(Dated dated, List<String> arguments) {
        DatePart part = dated.part();
        String last = arguments.get(arguments.size() - 1);
        Type type = dated.arguments().get(arguments.size() - 1).type();
        return switch (dated.action()) {
            case EXTRACT -> extract(part, last, type);
            case TRUNCATE ->
                type.equals(Type.TIME)
                        ? fill(
                                Template.TIME_AT,
                                fill("({0} - {0} % {1})", micros(last, type), part.seconds() * MICROS_PER_SECOND))
                        : truncate(part, last, type);
            case DIFFERENCE -> difference(part, arguments.get(0), last, type);
            case ADD ->
                type.equals(Type.TIME)
                        ? turnClock(part, arguments.get(0), last)
                        : add(part, arguments.get(0), last, type);
        };
    }

    default String extract(DatePart part, String moment, Type type) {
        String field = part == DatePart.EPOCH
                ? fill("date_part('epoch', date_trunc('second', {0}))", cast(moment, Type.TIMESTAMP))
                : fill(
                        part == DatePart.SECOND ? "floor(date_part('{0}', {1}))" : "date_part('{0}', {1})",
                        part,
                        moment);
        return cast(field, Type.INTEGER);
    }

    default String truncate(DatePart unit, String moment, Type type) {
        return cast(fill("date_trunc('{0}', {1})", unit, cast(moment, Type.TIMESTAMP)), type);
    }

    /** Between a date and a timestamp, or from a timestamp to its time. */
    default String convertMoment(String moment, Type to) {
        return cast(moment, to);
    }

    /** The whole seconds from one moment to another, toward zero. */
    default String secondsBetween(String from, String to, Type type) {
        return fill(Template.INTEGER_DIVISION, microsBetween(from, to, type), Long.toString(MICROS_PER_SECOND));
    }

    default String microsBetween(String from, String to, Type type) {
        return fill("({1} - {0})", micros(from, type), micros(to, type));
    }

    private String difference(DatePart unit, String from, String to, Type type) {
        if (unit.months() > 0) {
            String apart = fill("({1} - {0})", inEvenMonths(from, type), inEvenMonths(to, type));
            return fill(Template.INTEGER_DIVISION, apart, Long.toString(unit.months() * 32L * MICROS_PER_DAY));
        }
        long size = unit.seconds() > 0 ? unit.seconds() : unit == DatePart.MILLISECOND ? 1000 : 1;
        String apart = unit.seconds() > 0 ? secondsBetween(from, to, type) : microsBetween(from, to, type);
        return size == 1 ? apart : fill(Template.INTEGER_DIVISION, apart, Long.toString(size));
    }

    /** A moment in microseconds, were every month 32 days long: whole months are then a plain division. */
    private String inEvenMonths(String moment, Type type) {
        return fill(
                "((({0} * 12 + {1}) * 32 + {2}) * {3} + {4})",
                extract(DatePart.YEAR, moment, type),
                extract(DatePart.MONTH, moment, type),
                extract(DatePart.DAY, moment, type),
                MICROS_PER_DAY,
                type.equals(Type.DATE) ? "0" : micros(convertMoment(moment, Type.TIME), Type.TIME));
    }

    private String turnClock(DatePart unit, String count, String time) {
        long step = unit.seconds() * MICROS_PER_SECOND;
        return fill(
                Template.TIME_AT,
                fill(
                        "(({0} + {1} % {2} * {3} + {4}) % {4})",
                        micros(time, Type.TIME), count, MICROS_PER_DAY / step, step, MICROS_PER_DAY));
    }

    private String add(DatePart unit, String count, String moment, Type type) {
        long most = unit.months() > 0 ? 120_000 / unit.months() : 3_660_000 * DatePart.DAY.seconds() / unit.seconds();
        String moved = fill(
                "case when {0} >= -{1} and {0} <= {1} then {2} end",
                count, most, shiftWithinYears(unit, count, moment, type));
        return orFail(moved, List.of(count, moment), "date_add leaves the years 1 to 9999", type);
    }

    /** As {@link #shift}, but NULL outside the years 1 to 9999. */
    default String shiftWithinYears(DatePart unit, String count, String moment, Type type) {
        boolean isDate = type.equals(Type.DATE);
        return fill(
                "case when {0} between {1} and {2} then {0} end",
                shift(unit, count, moment, type),
                literal(isDate ? LocalDate.of(1, 1, 1) : LocalDateTime.of(1, 1, 1, 0, 0), type),
                literal(
                        isDate
                                ? LocalDate.of(9999, 12, 31)
                                : LocalDate.of(9999, 12, 31).atTime(LocalTime.MAX.truncatedTo(ChronoUnit.MICROS)),
                        type));
    }

    default String makeDate(String year, String month, String day) {
        String first = fill(Template.FIRST_OF_MONTH, year, month);
        String date = shift(DatePart.DAY, fill("({0} - 1)", day), first, Type.DATE);
        String made = fill(
                "case when {0} between 1 and 9999 and {1} between 1 and 12 and {2} between 1 and 31"
                        + " then case when {2} <= 28 or {3} = {2} then {4} end end",
                year, month, day, extract(DatePart.DAY, date, Type.DATE), date);
        return orFail(made, List.of(year, month, day), "make_date is given a day that does not exist", Type.DATE);
    }

    default String makeTime(String hour, String minute, String micros) {
        String made = fill(
                "case when {0} between 0 and 23 and {1} between 0 and 59 and {2} between 0 and 59999999 then {3} end",
                hour,
                minute,
                micros,
                fill(Template.TIME_AT, fill("(({0} * 60 + {1}) * 60000000 + {2})", hour, minute, micros)));
        return orFail(made, List.of(hour, minute, micros), "make_time is given a time that does not exist", Type.TIME);
    }
}
