package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.internal.model.Model;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.model.Word;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Makes the measures of one metric of a fact: its aggregates, under its {@code where}, {@code last} and {@code each}. */
final class Aggregation {
    private static final String EVERY_ROW = "row";

    private final MetricModel metric;
    private final FactScope fact;
    private final Optional<Last> last;
    private final Optional<RoleStep> each;

    /** What a row must meet to count. */
    private final List<Expression> conditions = new ArrayList<>();

    Aggregation(Model model, MetricModel metric, FactScope fact, Optional<Expression> where) {
        this.metric = metric;
        this.fact = fact;
        last = metric.last()
                .map(role -> new Last(
                        calendar(model, role),
                        metric.per().stream()
                                .flatMap(name -> fact.columnOrMember(name).stream())
                                .distinct()
                                .toList()));
        each = metric.each().filter(role -> !role.text().equals(EVERY_ROW)).map(fact::path);
        last.ifPresent(any -> conditions.add(Last.REACHED));
        where.ifPresent(conditions::add);
    }

    private RoleStep calendar(Model model, Word name) {
        RoleStep role = fact.role(name);
        String table = role.table().name();
        if (Coverage.homeOf(model, table) != Coverage.Home.CALENDAR) {
            throw new MetricMistake(name, "`last` needs a role of a calendar, and " + table + " is not one.");
        }
        return role;
    }

    /** The metric's value, with a measure's column in the place of each aggregate. */
    Expression over(Expression value, Function<Measure, Reference> columnOf) {
        Expression measured = Expressions.replace(value, part -> {
            if (part instanceof Reference column) {
                throw new MetricMistake(
                        metric.value().orElseThrow(),
                        "a metric is one value for many rows, so " + Values.show(column.column())
                                + " must be inside an aggregate, such as count, sum, avg, min or max.");
            }
            return part instanceof Aggregate aggregate
                    ? Optional.of(columnOf.apply(measure(aggregate)))
                    : Optional.empty();
        });
        List<Aggregate> aggregates = Expressions.aggregates(value);
        if (each.isPresent()
                && !aggregates.isEmpty()
                && aggregates.stream().noneMatch(aggregate -> each.get().determines(columnsOf(aggregate)))) {
            throw new MetricMistake(
                    metric.each().orElseThrow(),
                    "`each` counts a member once, but this value can differ between the rows of one "
                            + Values.show(each.get().path())
                            + ". Remove `each`, or aggregate only that role's columns.");
        }
        return measured;
    }

    /** Aggregates skip NULL, so metrics that narrow a fact in different ways still share one scan of it. */
    private Measure measure(Aggregate aggregate) {

        List<Reference> columns = columnsOf(aggregate);
        Optional<RoleStep> once = each.filter(role -> role.determines(columns));
        if (once.isEmpty()) {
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
                new Measure.Rows(fact.fact().name(), last, once.map(role -> Each.of(role, aggregate, conditions))),
                measured);
    }

    private void refuseRepeats(Aggregate aggregate, List<Reference> columns) {
        if (!countsRepeats(aggregate)
                || columns.isEmpty()
                || columns.stream().anyMatch(column -> column.relation().equals(FactScope.OWN))
                || (metric.each().isPresent() && each.isEmpty())) {
            return;
        }
        Reference first = columns.get(0);
        String advice = fact.stepsTo(first.relation()).stream()
                .filter(role -> role.determines(columns))
                .reduce((outer, inner) -> inner)
                .map(role -> "Write `each: " + role.path() + "` to count each member once, or `each: row` to count it"
                        + " for every row.")
                .orElse("It mixes several roles, so write `each: row` to count it for every row, or give each role a"
                        + " metric of its own.");
        String column = Values.show(first.relation() + "." + first.column());
        throw each.isPresent()
                ? new MetricMistake(
                        metric.each().orElseThrow(),
                        "one " + Values.show(each.get().path()) + " can have several values of what is aggregated with "
                                + column + ". " + advice)
                : new MetricMistake(
                        metric.value().orElseThrow(),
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

    /** The columns that a value comes from: not those that only choose among the branches of a {@code case}. */
    static List<Reference> columnsOf(Expression value) {
        if (value instanceof Reference column) {
            return List.of(column);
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
