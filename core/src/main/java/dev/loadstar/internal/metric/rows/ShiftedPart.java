package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.RoleStep;
import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.internal.query.Frame;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The groups of one scan under a {@link Shift}. A row counts in every period that its day is paired with. Where a day counts
 * in many, the rows are first reduced to days if the aggregates allow it, and a running figure is then one pass over those.
 */
final class ShiftedPart {
    /** What rows can be reduced to before they meet their periods. Measures that agree in it can share a part. */
    sealed interface Reduction {
        enum Plain implements Reduction {
            NONE,
            TO_DAYS
        }

        /** Each day's distinct values. */
        record ToValues(Expression value) implements Reduction {}
    }

    private final FactScope fact;
    private final Parts parts;
    private final Measure.Rows rows;
    private final Map<Reference, Aggregate> aggregates;
    private final Periods periods;
    /** The groups' values that are not the calendar's, by their columns. */
    private final Map<Reference, Expression> others = new LinkedHashMap<>();

    private final List<Reference> ofCalendar = new ArrayList<>();
    private final List<Expression> where;

    ShiftedPart(
            Measured measured,
            Parts parts,
            LastDays lastDays,
            List<GroupKey> keys,
            Measure.Rows rows,
            Map<Reference, Aggregate> aggregates) {
        fact = measured.fact(rows.fact());
        this.parts = parts;
        this.rows = rows;
        this.aggregates = aggregates;
        Shift shift = rows.shift().orElseThrow();
        RoleStep role = Periods.roleOf(fact, shift);
        Predicate<Expression> isOfDay = value -> fact.determines(role, Expressions.references(value));
        List<Expression> period = new ArrayList<>();
        for (GroupKey key : keys) {
            Expression value = key.in(rows.fact());
            if (isOfDay.test(value)) {
                ofCalendar.add(key.column());
                period.add(value);
            } else {
                others.put(key.column(), value);
            }
        }
        List<Expression> conditions = measured.conditions(rows.fact());
        where = Lists.filter(conditions, isOfDay.negate());
        periods = new Periods(fact, parts, shift, period, Lists.filter(conditions, isOfDay), lastDays);
    }

    static Reduction reductionOf(Measure.Rows rows, Aggregate aggregate) {
        if (rows.shift().flatMap(Shift::stretch).isEmpty()
                || rows.last().isPresent()
                || rows.each().isPresent()) {
            return Reduction.Plain.NONE;
        }
        if (aggregate.kind() == Aggregate.Kind.COUNT_DISTINCT) {
            return new Reduction.ToValues(aggregate.arguments().get(0));
        }
        return Daily.splits(aggregate) ? Reduction.Plain.TO_DAYS : Reduction.Plain.NONE;
    }

    /** See {@link Periods#hasBegun}. */
    Reference hasBegun() {
        return periods.hasBegun;
    }

    Rel rows(Reduction reduction) {
        boolean runs = !ofCalendar.isEmpty()
                && rows.shift()
                        .flatMap(Shift::stretch)
                        .filter(MetricModel.Cumulative.class::isInstance)
                        .isPresent();
        Rel measured = reduction instanceof Reduction.ToValues distinct
                ? ofValues(distinct.value(), runs)
                : reduction == Reduction.Plain.TO_DAYS ? ofDays(runs) : ofRows();
        return Rel.compute(measured, Joins.zip(ofCalendar, List.copyOf(periods.period)));
    }

    private Rel ofRows() {
        Scan scan = new Scan(
                fact,
                parts,
                rows,
                Lists.concat(List.copyOf(others.values()), period()),
                where,
                aggregates.values(),
                Optional.of(periods.pairs()));
        return new Rel.Group(scan.rows(), Joins.zip(groups(), scan.groups()), aggregates);
    }

    private Rel ofDays(boolean runs) {
        Daily daily = new Daily(parts, aggregates);
        Reference pointer = parts.column("day", Type.INTEGER);
        Rel days = reduced(pointer, Map.of(), daily.partial);
        if (!runs) {
            return Rel.compute(paired(days, pointer, daily.combined), daily.measures);
        }
        Periods.Days calendar = periods.days();
        return running(new Periods.Days(dated(days, pointer, calendar), calendar.day(), calendar.start()), daily);
    }

    /** In a running count, a value counts on the first day that has it. */
    private Rel ofValues(Expression value, boolean runs) {
        Reference pointer = parts.column("day", Type.INTEGER);
        Reference distinct = parts.column("value", value.type());
        Rel days = reduced(pointer, Map.of(distinct, value), Map.of());
        if (!runs) {
            return paired(days, pointer, Maps.mapValues(aggregates, count -> count.over(any -> distinct)));
        }
        Periods.Days calendar = periods.days();
        Reference first = parts.column("first", Type.DATE);
        List<Reference> series = series(calendar);
        Rel firsts = new Rel.Group(
                dated(days, pointer, calendar),
                Joins.keys(Lists.concat(series, List.of(distinct))),
                Map.of(first, Aggregate.extreme(Aggregate.Kind.MIN, calendar.day())));
        Daily daily = new Daily(
                parts,
                Maps.mapValues(
                        aggregates, any -> new Aggregate(Aggregate.Kind.COUNT, List.of(distinct), Type.INTEGER)));
        Rel counted = new Rel.Group(firsts, Joins.keys(Lists.concat(series, List.of(first))), daily.partial);
        return running(new Periods.Days(counted, first, calendar.start()), daily);
    }

    /** The fact's rows by the other groups, by day and by some more values. */
    private Rel reduced(Reference pointer, Map<Reference, Expression> more, Map<Reference, Aggregate> partial) {
        Map<Reference, Expression> keys =
                Maps.concat(Maps.concat(others, Map.of(pointer, periods.role.pointer())), more);
        Scan scan = new Scan(fact, parts, rows, List.copyOf(keys.values()), where, partial.values(), Optional.empty());
        return new Rel.Group(scan.rows(), Joins.zip(List.copyOf(keys.keySet()), scan.groups()), partial);
    }

    private Rel dated(Rel days, Reference pointer, Periods.Days calendar) {
        return Joins.inner(days, calendar.rows(), List.of(Logic.equal(pointer, periods.key)));
    }

    private Rel paired(Rel days, Reference pointer, Map<Reference, Aggregate> values) {
        return new Rel.Group(periods.pairs().joinedTo(days, pointer), Joins.keys(groups()), values);
    }

    /** Puts each period's end among the days of each series that has begun by then, and reads the running figures there. */
    private Rel running(Periods.Days days, Daily daily) {
        Rel shared = parts.share(days.rows());
        List<Reference> series = series(days);
        Reference first = parts.column("first", Type.DATE);
        Rel begun = new Rel.Group(
                shared, Joins.keys(series), Map.of(first, Aggregate.extreme(Aggregate.Kind.MIN, days.day())));
        Periods.Days ends = periods.ends();
        Rel wanted = Joins.inner(begun, ends.rows(), Periods.upTo(new Periods.Days(begun, first, days.start()), ends));
        Reference isEnd = parts.column("is_end", Type.INTEGER);
        List<Reference> partial = List.copyOf(daily.partial.keySet());
        Rel both = new Rel.Union(
                Lists.concat(series, List.of(days.day(), isEnd), period(), partial),
                List.of(
                        new Rel.Union.Branch(
                                shared,
                                Lists.concat(series, List.of(days.day(), Logic.number(0)), nulls(period()), partial)),
                        new Rel.Union.Branch(
                                wanted,
                                Lists.concat(series, List.of(ends.day(), Logic.number(1)), period(), nulls(partial)))));
        Over soFar = Over.ordered(List.copyOf(series), Lists.map(List.of(days.day(), isEnd), SortKey::ascending))
                .with(Frame.ROWS_SO_FAR);
        Rel figures = daily.combined.isEmpty()
                ? both
                : new Rel.Window(
                        both, Maps.mapValues(daily.combined, aggregate -> WindowCall.of(aggregate, soFar)), List.of());
        return Rel.compute(new Rel.Filter(figures, List.of(Logic.equal(isEnd, Logic.number(1)))), daily.measures);
    }

    /** What tells one running figure from another. */
    private List<Reference> series(Periods.Days days) {
        return Lists.concat(List.copyOf(others.keySet()), days.start());
    }

    private List<Reference> groups() {
        return Lists.concat(List.copyOf(others.keySet()), period());
    }

    private List<Reference> period() {
        return Lists.concat(periods.period, List.of(periods.hasBegun));
    }

    private static List<Expression> nulls(List<Reference> columns) {
        return Lists.map(columns, column -> new Expression.Literal(null, column.type()));
    }
}
