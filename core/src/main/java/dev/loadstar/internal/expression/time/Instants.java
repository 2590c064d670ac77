package dev.loadstar.internal.expression.time;

import dev.loadstar.internal.base.value.Offsets;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Dated;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.Scope;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Works out what is known of the instant behind a local timestamp, from the {@linkplain Offsets offsets} that staging keeps.
 * Each answer is an expression, and is empty for a timestamp that can never have come with an offset.
 *
 * <p>While a clock repeats an hour, a timestamp of the second pass has a <i>repeat end</i>: the local time at which that
 * hour is over. Timestamps are in time order when sorted by their repeat end, or else their value, and then by their value.
 */
public record Instants(Scope scope) {
    /** The zone's offset in seconds; NULL where the cell had none. */
    public Optional<Expression> offset(Expression timestamp) {
        if (!timestamp.type().equals(Type.TIMESTAMP)) {
            return Optional.empty();
        }
        if (timestamp instanceof Aggregate picked && picked.picksRow()) {
            return offset(picked.arguments().get(0)).map(offset -> ofSameRow(picked, offset));
        }
        if (timestamp instanceof Aggregate extreme) {
            Expression each = extreme.argument().orElseThrow();
            return offset(each)
                    .map(offset -> Snippet.compile(
                            "case when count(offset) = count(each) then date_diff('second', " + name(extreme)
                                    + "(date_add('second', -offset, each)), extreme) end",
                            Map.of("offset", offset, "each", each, "extreme", extreme)));
        }
        if (timestamp instanceof Dated dated && dated.part().isOfClock()) {
            return offset(dated.arguments().get(dated.arguments().size() - 1));
        }
        if (ZoneText.isRead(timestamp)) {
            return Optional.of(ZoneText.offset((Call) timestamp)).filter(any -> vary());
        }
        return column(timestamp)
                .map(kept -> Snippet.compile(
                        "case when kept > half then (kept + half) % repeat - half else kept end", unpacking(kept)))
                .or(() -> ofChoice(timestamp, this::offset, Type.INTEGER));
    }

    /** NULL but in the second pass of a repeated hour. */
    public Optional<Expression> repeatEnd(Expression timestamp) {
        if (!timestamp.type().equals(Type.TIMESTAMP)) {
            return Optional.empty();
        }
        if (timestamp instanceof Aggregate picked && picked.picksRow()) {
            return repeatEnd(picked.arguments().get(0)).map(end -> ofSameRow(picked, end));
        }
        if (timestamp instanceof Aggregate extreme) {
            return repeatEnd(extreme.argument().orElseThrow()).map(end -> Aggregate.extreme(extreme.kind(), end));
        }
        if (timestamp instanceof Dated dated
                && dated.action() == Dated.Action.TRUNCATE
                && dated.part().isOfClock()) {
            return repeatEnd(dated.arguments().get(0));
        }
        Optional<Expression> left = ZoneText.isRead(timestamp) && vary()
                ? Optional.of(ZoneText.secondsLeft((Call) timestamp, scope.timezone()))
                : column(timestamp)
                        .map(kept -> Snippet.compile(
                                "case when kept > half then div(kept + half, repeat) end", unpacking(kept)));
        return left.map(seconds -> Snippet.compile(
                        "case when left is not null then date_add('second', left, date_trunc('second', t)) end",
                        Map.of("left", seconds, "t", timestamp)))
                .or(() -> ofChoice(timestamp, this::repeatEnd, Type.TIMESTAMP));
    }

    private static Expression ofSameRow(Aggregate picked, Expression other) {
        List<Expression> arguments = new ArrayList<>(picked.arguments());
        arguments.set(0, other);
        return new Aggregate(picked.kind(), arguments, other.type());
    }

    /** What to sort by ahead of the timestamp itself, to have time order. */
    public Optional<Expression> steady(Expression timestamp) {
        return repeatEnd(timestamp).map(end -> new Call(Operator.COALESCE, List.of(end, timestamp), Type.TIMESTAMP));
    }

    /** What the hidden column beside a stored timestamp holds. */
    public Optional<Expression> kept(Expression timestamp) {
        return column(timestamp)
                .or(() -> offset(timestamp)
                        .map(offset -> repeatEnd(timestamp)
                                .map(end -> Snippet.compile(
                                        "offset + coalesce(date_diff('second', date_trunc('second', t), ends), 0) * "
                                                + Offsets.REPEAT,
                                        Map.of("offset", offset, "t", timestamp, "ends", end)))
                                .orElse(offset)));
    }

    /** A timestamp that is to be put in order, or told from others, with its repeat end attached. */
    public Expression ordered(Expression timestamp) {
        return ordered(timestamp, repeatEnd(timestamp));
    }

    public static Expression ordered(Expression timestamp, Optional<Expression> repeatEnd) {
        return repeatEnd
                .<Expression>map(end -> new Call(Operator.INSTANT, List.of(timestamp, end), Type.TIMESTAMP))
                .orElse(timestamp);
    }

    /** The repeat end that {@link #ordered} attached. */
    public static Optional<Expression> attached(Expression value) {
        return value instanceof Call call && call.operator() == Operator.INSTANT
                ? Optional.of(call.arguments().get(1))
                : Optional.empty();
    }

    /** The value without the repeat end that {@link #ordered} attached. */
    public static Expression detached(Expression value) {
        return attached(value).isPresent() ? ((Call) value).arguments().get(0) : value;
    }

    /** What tells apart two instants that have the same local time: 1 in the second pass, and else 0. */
    public static Expression pass(Expression repeatEnd) {
        return Snippet.compile("case when ends is null then 0 else 1 end", Map.of("ends", repeatEnd));
    }

    /** The same, from a hidden column. */
    public static Expression passOf(Reference kept) {
        return Snippet.compile("case when kept > half then 1 else 0 end", unpacking(kept));
    }

    private static Map<String, Expression> unpacking(Expression kept) {
        Literal repeat = new Literal(Offsets.REPEAT, Type.INTEGER);
        return Map.of("kept", kept, "half", new Literal(Offsets.REPEAT / 2, Type.INTEGER), "repeat", repeat);
    }

    /** A dimension's stored key must be unique, so there the second pass is a microsecond later than the first. */
    public Expression asMemberKey(Expression part) {
        return repeatEnd(part)
                .<Expression>map(end -> {
                    Expression later = timestampOf(Snippet.compile("micros + 1", Map.of("micros", microsOf(part))));
                    Expression moved = Snippet.compile(
                            "case when ends is not null then later end", Map.of("ends", end, "later", later));
                    return new Call(Operator.INSTANT_KEY, List.of(part, moved), Type.TIMESTAMP);
                })
                .orElse(part);
    }

    public static boolean isMemberKey(Expression part) {
        return part instanceof Call call && call.operator() == Operator.INSTANT_KEY;
    }

    /** The microseconds since the year 1. */
    public static Expression microsOf(Expression timestamp) {
        return Snippet.compile("date_diff('microsecond', timestamp '0001-01-01 00:00', t)", Map.of("t", timestamp));
    }

    /** The inverse of {@link #microsOf}, which goes through text since not every engine can add microseconds. */
    public static Expression timestampOf(Expression micros) {
        Expression text = Snippet.compile(
                "date_add('second', div(n, 1000000), timestamp '0001-01-01 00:00') || '.' || lpad(cast(n % 1000000 as text), 6, '0')",
                Map.of("n", micros));
        return Expressions.cast(text, Type.TIMESTAMP);
    }

    boolean vary() {
        return Offsets.vary(scope.timezone());
    }

    static String name(Aggregate extreme) {
        return extreme.kind() == Aggregate.Kind.MIN ? "min" : "max";
    }

    private Optional<Expression> column(Expression timestamp) {
        return timestamp instanceof Reference column
                        && column.type().equals(Type.TIMESTAMP)
                        && vary()
                        && scope.hasOffsets(column)
                ? Optional.of(new Reference(
                        column.relation(), Offsets.columnOf(column.column()).name(), Type.INTEGER))
                : Optional.empty();
    }

    /** For a function that returns one of its arguments, applies {@code known} to whichever that is. */
    private static Optional<Expression> ofChoice(
            Expression timestamp, Function<Expression, Optional<Expression>> known, Type type) {
        if (!(timestamp instanceof Call call)) {
            return Optional.empty();
        }
        List<Expression> arguments = call.arguments();
        List<Expression> arms = new ArrayList<>();
        if (call.operator() == Operator.CASE) {
            arms.addAll(arguments);
        } else if (EnumSet.of(Operator.COALESCE, Operator.NULLIF, Operator.LEAST, Operator.GREATEST)
                .contains(call.operator())) {
            String chosen = call.operator() == Operator.COALESCE ? "one is not null" : "one = result";
            arguments.forEach(one ->
                    arms.addAll(List.of(Snippet.compile(chosen, Map.of("one", one, "result", call)), one)));
            arms.add(new Literal(null, Type.TIMESTAMP));
        }
        boolean any = false;
        for (int i = 0; i < arms.size(); i++) {
            if (i % 2 == 1 || i == arms.size() - 1) {
                Optional<Expression> result = known.apply(arms.get(i));
                any |= result.isPresent();
                arms.set(i, result.orElse(new Literal(null, type)));
            }
        }
        return any ? Optional.of(new Call(Operator.CASE, arms, type)) : Optional.empty();
    }
}
