package dev.loadstar.backend.mysql;

import dev.loadstar.internal.expression.DatePart;
import dev.loadstar.internal.expression.render.Binding;
import dev.loadstar.internal.expression.render.PatternCasts;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.type.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneOffsetTransitionRule;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.stream.Collectors;

/** Dates and times, by functions that heed neither the session's zone nor its week format. */
interface MysqlDates extends PatternCasts {
    String EPOCH = "timestamp '1970-01-01 00:00:00'";
    String FIRST_MOMENT = "timestamp '0001-01-01 00:00:00'";
    long SECONDS_BEFORE_EPOCH = 62_135_596_800L;
    long SECONDS_OF_ALL_YEARS = 315_537_897_600L;

    @Override
    default String micros(String moment, Type type) {
        return fill(
                "timestampdiff(microsecond, {0}, {1})",
                EPOCH, type.equals(Type.TIME) ? fill("addtime({0}, {1})", EPOCH, moment) : moment);
    }

    @Override
    default String microsBetween(String from, String to, Type type) {
        return type.hasDate()
                ? fill("timestampdiff(microsecond, {0}, {1})", from, to)
                : PatternCasts.super.microsBetween(from, to, type);
    }

    @Override
    default String shift(DatePart unit, String count, String moment, Type type) {
        if (unit.months() > 0) {
            return cast(fill("{0} + interval ({1} * {2}) month", moment, count, unit.months()), type);
        }
        return cast(
                unit.isOfClock()
                        ? fill("{0} + interval ({1} * {2}) second", moment, count, unit.seconds())
                        : fill(
                                "{0} + interval ({1} * {2}) day",
                                moment, count, unit.seconds() / DatePart.DAY.seconds()),
                type);
    }

    @Override
    default String shiftWithinYears(DatePart unit, String count, String moment, Type type) {
        String stays = unit.months() > 0
                ? fill("year({0}) * 12 + month({0}) + {1} * {2} between 13 and 120000", moment, count, unit.months())
                : fill(
                        "timestampdiff(second, {0}, {1}) + {2} * {3} between 0 and {4}",
                        FIRST_MOMENT, moment, count, unit.seconds(), SECONDS_OF_ALL_YEARS - 1);
        return fill("case when {0} then {1} end", stays, shift(unit, count, moment, type));
    }

    @Override
    default String extract(DatePart part, String moment, Type type) {
        String template = switch (part) {
            case WEEK -> "week({0}, 3)";
            case ISOYEAR -> "yearweek({0}, 3) div 100";
            case ISODOW -> "weekday({0}) + 1";
            case DOW -> "dayofweek({0}) - 1";
            case DOY -> "dayofyear({0})";
            case EPOCH -> "timestampdiff(second, " + FIRST_MOMENT + ", {0}) - " + SECONDS_BEFORE_EPOCH;
            default -> part + "({0})";
        };
        return cast(
                fill(template, part.isOfClock() && type.equals(Type.DATE) ? cast(moment, Type.TIMESTAMP) : moment),
                Type.INTEGER);
    }

    @Override
    default String truncate(DatePart unit, String moment, Type type) {
        String template = switch (unit) {
            case YEAR -> "date_format({0}, '%Y-01-01')";
            case QUARTER -> fill(Template.FIRST_OF_MONTH, "year({0})", "quarter({0}) * 3 - 2");
            case MONTH -> "date_format({0}, '%Y-%m-01')";
            case WEEK -> "date({0}) - interval weekday({0}) day";
            case HOUR -> "date_format({0}, '%Y-%m-%d %H:00:00')";
            case MINUTE -> "date_format({0}, '%Y-%m-%d %H:%i:00')";
            case SECOND -> "date_format({0}, '%Y-%m-%d %H:%i:%s')";
            default -> "date({0})";
        };
        return cast(fill(template, moment), type);
    }

    @Override
    default String format(String value, Type type) {
        if (type.kind() == Type.Kind.DECIMAL) {
            // A digit wider, or MariaDB leaves no room for the 0 before the point.
            return cast(fill("cast({0} as decimal({1},{2}))", value, type.precision() + 1, type.scale()), Type.TEXT);
        }
        String text = cast(cast(value, type), Type.TEXT);
        return type.equals(Type.DATE) ? text : fill("replace({0}, '.000000', '')", text);
    }

    @Override
    default String localTime(String text, ZoneId zone) {
        String clock = cast(
                fill(
                        "rpad(replace(replace(regexp_substr({0}, '(?:Z|[+-][0-9:]+)\\z'), ':', ''), 'Z', '+'), 5, '0')",
                        text),
                Type.INTEGER);
        String universal = fill(
                "({0} - interval ({1} div 100 * 60 + {1} % 100) minute)",
                cast(fill("regexp_substr({0}, {1})", text, "'^.{11}[0-9:.]{5,15}'"), Type.TIMESTAMP), clock);
        ZoneRules rules = zone.getRules();
        String local = rules.isFixedOffset()
                ? fill(
                        "{0} + interval {1} second",
                        universal, rules.getOffset(Instant.EPOCH).getTotalSeconds())
                : bind(
                        List.of(new Binding("_universal", universal, Type.TIMESTAMP)),
                        fill("_universal + interval ({0}) second", offset("_universal", rules)));
        return cast(local, Type.TIMESTAMP);
    }

    /** A zone's seconds east of UTC by Java's rules, since a server's own tables of zones are often empty. */
    private String offset(String universal, ZoneRules rules) {
        List<ZoneOffsetTransition> past = rules.getTransitions();
        List<ZoneOffsetTransitionRule> yearly = rules.getTransitionRules();
        StringBuilder since = new StringBuilder();
        for (ZoneOffsetTransitionRule rule : yearly) {
            since.append(fill(
                    "if({0} < {1}, {2}, ",
                    universal,
                    transition(rule, "year(" + universal + ")"),
                    rule.getOffsetBefore().getTotalSeconds()));
        }
        ZoneOffset last = yearly.isEmpty()
                ? past.get(past.size() - 1).getOffsetAfter()
                : yearly.get(yearly.size() - 1).getOffsetAfter();
        since.append(last.getTotalSeconds()).append(")".repeat(yearly.size()));
        return fill(
                "cast(elt(1 + interval({0}, {1}), {2}, {3}) as signed)",
                extract(DatePart.EPOCH, universal, Type.TIMESTAMP),
                past.stream().map(change -> "" + change.toEpochSecond()).collect(Collectors.joining(",")),
                past.stream()
                        .map(change -> "" + change.getOffsetBefore().getTotalSeconds())
                        .collect(Collectors.joining(",")),
                since);
    }

    /** When a rule changes the clocks in a year, in UTC. */
    private String transition(ZoneOffsetTransitionRule rule, String year) {
        int indicator = rule.getDayOfMonthIndicator();
        int month = rule.getMonth().getValue();
        // A negative day counts from the month's end, and its weekday is sought in the week up to there.
        String day = indicator > 0
                ? fill("({0} + interval {1} day)", fill(Template.FIRST_OF_MONTH, year, "" + month), indicator - 1)
                : fill(
                        "(last_day({0}) + interval {1} day)",
                        fill(Template.FIRST_OF_MONTH, year, "" + month),
                        indicator + (rule.getDayOfWeek() == null ? 1 : -5));
        if (rule.getDayOfWeek() != null) {
            day = fill(
                    "({0} + interval (({1} - weekday({0})) % 7) day)",
                    day, rule.getDayOfWeek().getValue() + 6);
        }
        LocalDateTime midnight = LocalDate.EPOCH.atStartOfDay();
        long seconds = rule.getTimeDefinition()
                .createDateTime(
                        midnight.with(rule.getLocalTime()).plusDays(rule.isMidnightEndOfDay() ? 1 : 0),
                        rule.getStandardOffset(),
                        rule.getOffsetBefore())
                .toEpochSecond(rule.getOffsetBefore());
        return fill("({0} + interval {1} second)", cast(day, Type.TIMESTAMP), seconds);
    }
}
