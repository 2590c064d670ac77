package dev.loadstar.internal.expression.time;

import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.type.Type;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Works out in SQL what a file's reader would note in {@link Offsets}, for text that the warehouse itself reads as an instant. */
public final class ZoneText {
    private static final Instant LAST = Instant.parse("2100-01-01T00:00:00Z");
    private static final long DAY = Duration.ofDays(1).toSeconds();

    /** A zone's clocks go back at the same second of the UTC day, and by as much, year after year. */
    private record Repeat(long start, long length) {}

    private ZoneText() {}

    /** What {@link Offsets} keeps beside the timestamp that a text gives. */
    public static Expression kept(Expression text, ZoneId zone) {
        Call local =
                new Call(Operator.READ_INSTANT, List.of(text, new Literal(zone.getId(), Type.TEXT)), Type.TIMESTAMP);
        return Snippet.compile(
                "offset + coalesce(left, 0) * " + Offsets.REPEAT,
                Map.of("offset", offset(local), "left", secondsLeft(local, zone)));
    }

    static boolean isRead(Expression timestamp) {
        return timestamp instanceof Call call && call.operator() == Operator.READ_INSTANT;
    }

    static Expression offset(Call local) {
        return Snippet.compile("date_diff('second', utc, local)", Map.of("utc", universal(local), "local", local));
    }

    /** The seconds that are left of the second pass of a repeated hour, and NULL at any other time. */
    static Expression secondsLeft(Call local, ZoneId zone) {
        Map<Repeat, StringJoiner> days = new LinkedHashMap<>();
        ZoneRules rules = zone.getRules();
        for (ZoneOffsetTransition change = rules.nextTransition(Instant.EPOCH);
                change != null && change.getInstant().isBefore(LAST);
                change = rules.nextTransition(change.getInstant())) {
            if (change.isOverlap()) {
                Repeat repeat = new Repeat(
                        change.toEpochSecond() % DAY, -change.getDuration().toSeconds());
                days.computeIfAbsent(repeat, any -> new StringJoiner(", "))
                        .add(Long.toString(change.toEpochSecond() / DAY));
            }
        }
        List<Expression> left = new ArrayList<>();
        days.forEach((repeat, listed) -> left.add(Snippet.compile(
                "case when div(since, 86400) in (" + listed
                        + ") then nullif(greatest(0, length - since % 86400), 0) end",
                Map.of(
                        "since",
                        Snippet.compile("extract(epoch from utc) - " + repeat.start(), Map.of("utc", universal(local))),
                        "length",
                        new Literal(repeat.length(), Type.INTEGER)))));
        left.add(new Literal(null, Type.INTEGER));
        return left.size() == 1 ? left.get(0) : new Call(Operator.COALESCE, left, Type.INTEGER);
    }

    private static Expression universal(Call local) {
        return new Call(
                Operator.READ_INSTANT, List.of(local.arguments().get(0), new Literal("Z", Type.TEXT)), Type.TIMESTAMP);
    }
}
