package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.MetricMistake;
import dev.loadstar.internal.metric.role.RoleStep;
import dev.loadstar.internal.metric.rows.Last;
import dev.loadstar.internal.metric.rows.Measure;
import dev.loadstar.internal.metric.rows.Shift;
import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Settles the calendar role that a measure is shifted along in one question.
 *
 * @param metric the one that has the measure
 * @param asked the groups' values and the conditions, in the measure's fact
 */
record CalendarChoice(Word metric, FactScope fact, List<Expression> asked, Set<String> warnings) {
    private static final String RECURRING =
            "(fiscal_|retail_|iso_)?(quarter|month|month_name|period|week|day|weekday|weekday_number)";

    /** The fact's only one, else the only one that the question uses, else the metric's own. */
    Measure settled(Measure measure) {
        Shift shift = measure.rows().shift().orElseThrow();
        Optional<RoleStep> named = shift.role()
                .map(path -> fact.path(Word.asked(path)))
                .or(() -> measure.rows().last().map(Last::role));
        List<RoleStep> all = Stream.concat(fact.calendars().stream(), named.stream())
                .distinct()
                .toList();
        List<RoleStep> used =
                Lists.filter(all, role -> Rels.used(asked).stream().anyMatch(role::leadsTo));
        RoleStep role = all.size() == 1
                ? all.get(0)
                : used.size() == 1
                        ? used.get(0)
                        : named.orElseThrow(() -> mistake("can go along "
                                + String.join(" or ", Lists.map(used.isEmpty() ? all : used, RoleStep::path))
                                + ". Group or filter by just one of them, or give the metric `along`."));
        refuseMixed(role);
        refuseOwnDate(role);
        List<Reference> period = Lists.filter(Rels.used(asked), role::leadsTo);
        if (shift.stretch().isPresent()
                && !period.isEmpty()
                && period.stream().allMatch(column -> column.column().matches(RECURRING))
                && fact.roles().generated(role.table().name()).isPresent()) {
            warnings.add(FactScope.shown(period.get(0)) + " recurs, so " + metric.text()
                    + " runs up to the last of its days in any year. Group or filter by the year too.");
        }
        if (shift.stretch().orElse(null) instanceof MetricModel.Cumulative since) {
            since.column()
                    .filter(column -> !role.table().columnNames().contains(column))
                    .ifPresent(column -> {
                        throw mistake(
                                "starts over with each " + column + ", but "
                                        + role.table().name()
                                        + " has no such column. Give the calendar `fiscal_year_starts`, `retail` or a column of that name.");
                    });
        }
        return measure.with(shift.along(role.path()));
    }

    private void refuseMixed(RoleStep role) {
        for (Expression value : asked) {
            List<Reference> columns = Expressions.references(value);
            Optional<Reference> own = columns.stream()
                    .filter(column -> fact.determines(role, List.of(column)))
                    .findFirst();
            Optional<Reference> other = columns.stream()
                    .filter(column -> !fact.determines(role, List.of(column)))
                    .findFirst();
            if (own.isPresent() && other.isPresent()) {
                throw mistake(
                        "counts the rows of other days than a group's own, so " + FactScope.shown(own.get()) + " and "
                                + FactScope.shown(other.get())
                                + " cannot be in one condition or grouping. Join them with `and`, or put the condition in a metric's `where`.");
            }
        }
    }

    /** It would keep each row in the period that the row is to be taken out of. The time of day is another matter. */
    private void refuseOwnDate(RoleStep role) {
        List<String> copies = fact.roles().copiesOf(fact.fact(), role);
        asked.stream()
                .map(value -> Expressions.replace(
                        value,
                        part -> isOfClock(part)
                                ? Optional.of(new Expression.Literal(null, part.type()))
                                : Optional.empty()))
                .flatMap(value -> Expressions.references(value).stream())
                .filter(column -> column.relation().equals(FactScope.OWN) && copies.contains(column.column()))
                .findFirst()
                .ifPresent(column -> {
                    throw mistake(
                            "counts the rows of other days than a group's own, so it cannot be split or filtered by "
                                    + column.column() + ". Use the calendar's columns, such as "
                                    + FactScope.shown(fact.dayOf(role).orElseThrow()) + ".");
                });
    }

    private static boolean isOfClock(Expression value) {
        return value.type().equals(Type.TIME)
                || (value instanceof Expression.Dated dated
                        && dated.action() == Expression.Dated.Action.EXTRACT
                        && dated.part().isOfClock());
    }

    private MetricMistake mistake(String cause) {
        return MetricMistake.about(metric, metric.text() + " " + cause);
    }
}
