package dev.loadstar.internal.query.bind;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.DatePart;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Call;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.ExpressionMistake;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.expression.Syntax;
import dev.loadstar.internal.expression.render.DateRenderer;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.query.Frame;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.internal.query.bind.ClauseScope.Clause;
import dev.loadstar.internal.query.parse.WindowSyntax;
import dev.loadstar.type.Type;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Gives a window function its frame. A {@code range} of any type becomes one of numbers, which every engine has. */
record Frames(Context context, ClauseScope scope) {
    private static final long MOST_ROWS = 1_000_000_000;
    private static final long MICROS_PER_DAY = DateRenderer.MICROS_PER_DAY;

    /** NULL keys lie this far out, and no distance reaches from there to a value, or overflows. */
    private static final long NULL_KEY = 9_000_000_000_000_000_000L;

    private static final BigDecimal FARTHEST = BigDecimal.valueOf(200_000_000_000_000_000L);

    /** One distance that an end of a frame can have, and the condition on the rows that have it. */
    private record End(Optional<BigDecimal> distance, List<Expression> when) {
        static List<End> always(Optional<BigDecimal> distance) {
            return List.of(new End(distance, List.of()));
        }

        /** Two ends that measure the same months cannot have different lengths in one row. */
        boolean excludes(End other) {
            return !when.equals(other.when) && measured().equals(other.measured());
        }

        private List<Expression> measured() {
            return Lists.map(when, condition -> Expressions.children(condition).get(0));
        }
    }

    /** A number of rows that is written as a literal. */
    static long count(ClauseScope scope, Syntax syntax, long least) {
        if (scope.value(syntax, Clause.WINDOW) instanceof Literal literal
                && literal.value() instanceof Long count
                && count >= least
                && count <= MOST_ROWS) {
            return count;
        }
        throw new ExpressionMistake(
                syntax.offset(), "This must be written as a whole number, from " + least + " to " + MOST_ROWS + ".");
    }

    Expression over(WindowCall call, Optional<WindowSyntax.Extent> written) {
        Over over = call.over();
        if (written.isEmpty()) {
            return context.window(call.with(over.with(over.order().isEmpty() ? Frame.WHOLE : Frame.SO_FAR)));
        }
        WindowSyntax.Extent extent = written.get();
        if (!extent.countsRows()
                && (extent.start().distance().isPresent()
                        || extent.end().distance().isPresent())) {
            return range(call, extent);
        }
        Function<WindowSyntax.Bound, List<End>> end = bound ->
                end(bound, rows -> End.always(Optional.of(BigDecimal.valueOf(bound.side() * count(scope, rows, 0)))));
        return choose(call, over, extent, end);
    }

    private static List<End> end(WindowSyntax.Bound bound, Function<Syntax, List<End>> ofDistance) {
        return bound.distance()
                .map(ofDistance)
                .orElseGet(() -> End.always(bound.isUnbounded() ? Optional.empty() : Frame.CURRENT));
    }

    /** The call over each frame that its ends can make, and a choice among those by the row. */
    private Expression choose(
            WindowCall call, Over over, WindowSyntax.Extent extent, Function<WindowSyntax.Bound, List<End>> ends) {
        List<Expression> arms = new ArrayList<>();
        List<End> lasts = ends.apply(extent.end());
        for (End start : ends.apply(extent.start())) {
            for (End end : Lists.filter(lasts, last -> !start.excludes(last))) {
                boolean backwards = (extent.start().isUnbounded()
                                && extent.start().side() > 0)
                        || (extent.end().isUnbounded() && extent.end().side() < 0)
                        || (start.distance().isPresent()
                                && end.distance().isPresent()
                                && start.distance()
                                                .get()
                                                .compareTo(end.distance().get())
                                        > 0);
                if (backwards) {
                    throw new ExpressionMistake(
                            extent.offset(),
                            "This frame can end before it starts. Write the earlier end first: between 2 preceding and 1 preceding.");
                }
                Frame frame = new Frame(extent.countsRows(), start.distance(), end.distance());
                boolean whole =
                        frame.isWhole() || (!frame.countsRows() && over.order().isEmpty());
                arms.add(Logic.all(Lists.concat(start.when(), end.when())));
                arms.add(context.window(call.with(over.with(whole ? Frame.WHOLE : frame))));
            }
        }
        arms.remove(arms.size() - 2);
        return arms.size() == 1 ? arms.get(0) : new Call(Operator.CASE, arms, call.type());
    }

    private Expression range(WindowCall call, WindowSyntax.Extent extent) {
        List<SortKey> order = call.over().order();
        Type type = order.isEmpty() ? Type.TEXT : order.get(0).value().type();
        if (order.size() != 1 || !(type.isNumber() || type.hasDate() || type.equals(Type.TIME))) {
            throw new ExpressionMistake(
                    extent.offset(),
                    "A 'range' with a distance needs one number, date or time in its 'order by'. To count rows, write 'rows'.");
        }
        SortKey key = order.get(0);
        List<Syntax> distances = Stream.of(extent.start(), extent.end())
                .flatMap(bound -> bound.distance().stream())
                .toList();
        if (!type.isNumber()) {
            boolean ofClock = distances.stream()
                    .allMatch(distance -> interval(distance, type).unit().isOfClock());
            Expression micros = context.standIn(
                    "micros",
                    Type.INTEGER,
                    new Pending.Later(
                            key.value(),
                            moment -> micros(moment, ofClock, call.over().partition())));
            return measured(
                    call,
                    micros,
                    extent,
                    bound -> end(bound, distance -> lengths(interval(distance, type), bound.side(), key)));
        }
        int places = type.equals(Type.DOUBLE)
                ? 0
                : distances.stream()
                        .mapToInt(distance -> number(distance).scale())
                        .reduce(type.scale(), Math::max);
        Expression number = type.equals(Type.DOUBLE) ? key.value() : Logic.units(key.value(), places);
        return measured(
                call,
                number,
                extent,
                bound -> end(
                        bound,
                        distance ->
                                End.always(signed(number(distance).movePointRight(places), bound.side(), distance))));
    }

    /** No distance leads away from NULL, so the frame of a row with that key has the row's peers, wherever its ends lie. */
    private Expression measured(
            WindowCall call,
            Expression number,
            WindowSyntax.Extent extent,
            Function<WindowSyntax.Bound, List<End>> ends) {
        Over over = byNumber(call.over(), number);
        Expression value = choose(call, over, extent, ends);
        if (extent.start().side() <= 0 && extent.end().side() >= 0) {
            return value;
        }
        Expression ofPeers = choose(call, over, extent, bound -> end(bound, distance -> End.always(Frame.CURRENT)));
        return Logic.choice(Logic.isNull(call.over().order().get(0).value()), ofPeers, value);
    }

    /** The same window, ordered by a number that ascends and is never NULL. */
    private static Over byNumber(Over over, Expression number) {
        SortKey key = over.order().get(0);
        String far =
                (key.nullsFirst() ? "-" : "") + (number.type().equals(Type.DOUBLE) ? "1e308" : Long.toString(NULL_KEY));
        Expression value =
                Snippet.compile("coalesce(" + (key.descending() ? "-n" : "n") + ", " + far + ")", Map.of("n", number));
        return Over.ordered(over.partition(), List.of(SortKey.ascending(value)));
    }

    /** Hours and less are measured between instants, in a partition whose timestamps all came with an offset. */
    private Expression micros(Expression moment, boolean ofClock, List<Expression> partition) {
        if (moment.type().equals(Type.TIME)) {
            return Snippet.compile("date_diff('microsecond', time '00:00:00', t)", Map.of("t", moment));
        }
        Expression local = Instants.microsOf(moment);
        return context.clocks()
                .instants()
                .offset(moment)
                .filter(any -> ofClock)
                .map(offset -> {
                    Aggregate lacking = (Aggregate) Snippet.compile(
                            "count(t) filter (where offset is null)", Map.of("t", moment, "offset", offset));
                    return Snippet.compile(
                            "local - case when lacking = 0 then offset * 1000000 else 0 end",
                            Map.of(
                                    "local",
                                    local,
                                    "offset",
                                    offset,
                                    "lacking",
                                    context.window(WindowCall.of(lacking, Over.all(partition)))));
                })
                .orElse(local);
    }

    private static Syntax.Interval interval(Syntax distance, Type key) {
        if (distance instanceof Syntax.Interval interval && (interval.unit().isOfClock() || key.hasDate())) {
            return interval;
        }
        throw new ExpressionMistake(
                distance.offset(),
                "The order is by a " + key + ", so write the distance like interval '6' "
                        + (key.hasDate() ? "day." : "hour."));
    }

    private BigDecimal number(Syntax distance) {
        if (!(distance instanceof Syntax.Interval)
                && scope.value(distance, Clause.WINDOW) instanceof Literal literal
                && literal.value() instanceof Number number
                && !(number instanceof Double)
                && number.doubleValue() >= 0) {
            return new BigDecimal(number.toString());
        }
        throw new ExpressionMistake(
                distance.offset(),
                "The order is by a number, so write the distance as one that is not negative, such as 10 or 0.5.");
    }

    private static Optional<BigDecimal> signed(BigDecimal size, int side, Syntax written) {
        if (size.compareTo(FARTHEST) > 0) {
            throw new ExpressionMistake(written.offset(), "This distance is too great. Write 'unbounded'.");
        }
        return Optional.of(side < 0 ? size.negate() : size);
    }

    /** So many months are one of a few numbers of days, depending on the row's date. */
    private List<End> lengths(Syntax.Interval interval, int side, SortKey key) {
        long count = count(scope, interval.count(), 0);
        DatePart unit = interval.unit();
        // This also refuses more months than the calendar has.
        Optional<BigDecimal> fixed = signed(
                BigDecimal.valueOf(count * Math.max(unit.seconds(), unit.months() * 31L * DatePart.DAY.seconds()))
                        .movePointRight(6),
                side,
                interval);
        if (unit.months() == 0) {
            return End.always(fixed);
        }
        long months = count * unit.months() * (key.descending() ? -side : side);
        Expression days = Snippet.compile(
                "abs(date_diff('day', cast(t as date), date_add('month', months, cast(t as date))))",
                Map.of("t", key.value(), "months", Logic.number(months)));
        // The calendar repeats itself after 400 years.
        return LocalDate.of(2000, 1, 1)
                .datesUntil(LocalDate.of(2400, 1, 1))
                .filter(date -> date.getDayOfMonth() >= 28)
                .map(date -> Math.abs(ChronoUnit.DAYS.between(date, date.plusMonths(months))))
                .distinct()
                .sorted()
                .map(length -> new End(
                        Optional.of(BigDecimal.valueOf(side * length * MICROS_PER_DAY)),
                        List.of(Logic.equal(days, Logic.number(length)))))
                .toList();
    }
}
