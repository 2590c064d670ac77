package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.MetricMistake;
import dev.loadstar.internal.metric.role.RoleStep;
import dev.loadstar.internal.metric.rows.Each;
import dev.loadstar.internal.metric.rows.Last;
import dev.loadstar.internal.metric.rows.Measure;
import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.model.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Makes the measures of one metric of a fact: its aggregates, under its {@code where}, {@code last} and {@code each}. */
final class Aggregation {
    private static final String EVERY_ROW = "row";

    private final MetricModel.Rows rows;
    private final Word text;
    private final FactScope fact;
    private final Optional<Last> last;
    private final Optional<RoleStep> each;
    private final Optional<String> allocated;
    /** What a row must meet to count. */
    private final List<Expression> conditions = new ArrayList<>();
    /** The same beyond a bridge, where any one partner may meet it. */
    private final List<Expression> ofPartners = new ArrayList<>();

    Aggregation(
            MetricModel.Rows rows, Word text, FactScope fact, Optional<Expression> where, Optional<String> allocated) {
        this.rows = rows;
        this.text = text;
        this.fact = fact;
        this.allocated = allocated;
        last = rows.last()
                .map(role -> new Last(
                        calendar(role),
                        rows.per().stream()
                                .flatMap(name -> per(name).stream())
                                .distinct()
                                .toList()));
        each = rows.each().filter(role -> !role.text().equals(EVERY_ROW)).map(fact::path);
        last.ifPresent(any -> conditions.add(Last.REACHED));
        where.ifPresent(condition -> (fact.crosses(condition) ? ofPartners : conditions).add(condition));
    }

    private RoleStep calendar(Word name) {
        RoleStep role = fact.role(name);
        if (fact.dayOf(role).isEmpty()) {
            throw new MetricMistake(
                    name,
                    "`last` needs a role of a calendar, and " + role.table().name() + " is not one.");
        }
        return role;
    }

    private List<Reference> per(Word name) {
        List<Reference> columns = fact.columnOrMember(name);
        if (columns.stream().anyMatch(fact::crosses)) {
            throw new MetricMistake(
                    name,
                    "`per` takes what a row has one of, and " + Values.show(name.text()) + " lies beyond a bridge.");
        }
        return columns;
    }

    /** The metric's value, with a measure's column in the place of each aggregate. */
    Expression over(Expression value, Measures measures) {
        Expression measured = Expressions.replace(value, part -> {
            if (part instanceof Reference column && FactScope.isOfStar(column)) {
                throw new MetricMistake(
                        text,
                        "a metric is one value for many rows, so " + Values.show(column.column())
                                + " must be inside an aggregate, such as count, sum, avg, min or max.");
            }
            return part instanceof Aggregate aggregate
                    ? Optional.of(measures.columnOf(measure(aggregate)))
                    : Optional.empty();
        });
        List<Aggregate> aggregates = Expressions.aggregates(value);
        if (each.isPresent()
                && !aggregates.isEmpty()
                && aggregates.stream().noneMatch(aggregate -> fact.determines(each.get(), columnsOf(aggregate)))) {
            throw new MetricMistake(
                    rows.each().orElseThrow(),
                    "`each` counts a member once, but this value can differ between the rows of one "
                            + Values.show(each.get().path())
                            + ". Remove `each`, or aggregate only that role's columns.");
        }
        return measured;
    }

    /** Aggregates skip NULL, so metrics that narrow a fact in different ways still share one scan of it. */
    private Measure measure(Aggregate aggregate) {
        if (Expressions.references(aggregate).stream()
                .anyMatch(column -> column.relation().equals(Measures.RELATION))) {
            throw new MetricMistake(text, "total() is one value for many rows, so it cannot be inside an aggregate.");
        }
        List<Reference> columns = columnsOf(aggregate);
        Optional<RoleStep> once = each.filter(role -> fact.determines(role, columns));
        Set<Reference> bridged = Set.copyOf(Lists.filter(Expressions.references(aggregate), fact::crosses));
        if (once.isEmpty()) {
            refuseInflation(aggregate, bridged);
            refuseRepeats(aggregate, columns);
        }
        List<Expression> counting = new ArrayList<>(conditions);
        once.ifPresent(role -> counting.add(role.isKnown()));
        Aggregate measured = aggregate.over(this::known);
        if (!counting.isEmpty()) {
            Aggregate ofValues = aggregate.arguments().isEmpty()
                    ? new Aggregate(aggregate.kind(), List.of(Logic.number(1)), aggregate.type())
                    : measured;
            measured = ofValues.over(value -> Logic.onlyIf(Logic.all(counting), value));
        }
        return new Measure(
                new Measure.Rows(
                        fact.fact().name(),
                        last,
                        once.map(role -> Each.of(fact, role, aggregate, conditions)),
                        new Measure.Bridged(List.copyOf(ofPartners), bridged, allocated),
                        Optional.empty()),
                measured,
                Optional.empty());
    }

    private void refuseInflation(Aggregate aggregate, Set<Reference> bridged) {
        if (!bridged.isEmpty() && (countsRepeats(aggregate) || aggregate.kind() == Aggregate.Kind.COUNT)) {
            Reference column = Lists.filter(Expressions.references(aggregate), bridged::contains)
                    .get(0);
            throw new MetricMistake(
                    text,
                    Values.show(FactScope.shown(column)) + " lies beyond a bridge, so a row of "
                            + fact.fact().name()
                            + " would count once for each of its partners. Test it in the metric's `where`, count it with count(distinct ...), or write `each: "
                            + column.relation() + "` to take each member once.");
        }
    }

    private void refuseRepeats(Aggregate aggregate, List<Reference> columns) {
        if (!countsRepeats(aggregate)
                || columns.isEmpty()
                || columns.stream().anyMatch(column -> column.relation().equals(FactScope.OWN))
                || (rows.each().isPresent() && each.isEmpty())) {
            return;
        }
        Reference first = columns.get(0);
        String advice = fact.stepsTo(first).stream()
                .filter(role -> fact.determines(role, columns))
                .reduce((outer, inner) -> inner)
                .map(role -> "Write `each: " + role.path() + "` to count each member once, or `each: row` to count it"
                        + " for every row.")
                .orElse("It mixes several roles, so write `each: row` to count it for every row, or give each role a"
                        + " metric of its own.");
        String column = Values.show(first.relation() + "." + first.column());
        throw each.isPresent()
                ? new MetricMistake(
                        rows.each().orElseThrow(),
                        "one " + Values.show(each.get().path()) + " can have several values of what is aggregated with "
                                + column + ". " + advice)
                : new MetricMistake(
                        text,
                        column + " is a dimension's column, so it repeats on all of a member's rows in "
                                + fact.fact().name() + ". " + advice);
    }

    /** Whether a dimension's value that repeats on many rows would distort it. A count is meant to count them. */
    static boolean countsRepeats(Aggregate aggregate) {
        return switch (aggregate.kind()) {
            case SUM, AVG, STDDEV, PERCENTILE, STRING_AGG -> true;
            case COUNT, COUNT_DISTINCT, MIN, MAX, MIN_BY, MAX_BY, STRING_AGG_DISTINCT -> false;
        };
    }

    /** The columns that a sum or an average takes its value from; none for an aggregate that repeats do not change. */
    static List<Reference> summedColumns(Aggregate aggregate) {
        return countsRepeats(aggregate) ? columnsOf(aggregate) : List.of();
    }

    /** The columns that a value comes from: not those that only choose among the branches of a {@code case}. */
    static List<Reference> columnsOf(Expression value) {
        if (value instanceof Reference column) {
            return column.equals(Measure.Bridged.WEIGHT) ? List.of() : List.of(column);
        }
        List<Expression> parts = Expressions.children(value);
        return IntStream.range(0, parts.size())
                .filter(place -> !(Logic.isCase(value) && Logic.isCondition(place, parts)))
                .mapToObj(parts::get)
                .flatMap(part -> columnsOf(part).stream())
                .toList();
    }

    /** Replaces the unknown member's placeholder values by NULL, except in the conditions of a {@code case}. */
    private Expression known(Expression value) {
        return Expressions.replace(value, part -> {
            if (part instanceof Reference column) {
                return fact.unlessUnknown(column).map(isKnown -> Logic.onlyIf(isKnown, column));
            }
            List<Expression> parts = Expressions.children(part);
            return Logic.isCase(part)
                    ? Optional.of(Logic.withResults(parts, at -> known(parts.get(at)), part.type()))
                    : Optional.empty();
        });
    }
}
