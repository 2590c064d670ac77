package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;

/**
 * A user's calendar may lack days, and a row that is moved onto one would count nowhere. So a period that has all of the days
 * that a month has there stands for that whole month, between the calendar's first and last day.
 */
record WholeMonths(Parts parts, Rel calendar, Expression day) {
    private static final int LONGEST_MONTH = 31;

    /** Takes a row for each day of each period, and gives the same with those that are missing. */
    Rel add(Rel listed, List<Reference> period, Reference own) {
        Reference month = parts.column("month", Type.DATE);
        Reference has = parts.column("has", Type.INTEGER);
        Reference all = parts.column("all", Type.INTEGER);
        Rel months = new Rel.Group(
                calendar,
                Map.of(month, monthOf(day)),
                Map.of(all, new Aggregate(Aggregate.Kind.COUNT_DISTINCT, List.of(day), Type.INTEGER)));
        WindowCall count = WindowCall.of(Aggregate.ROWS, Over.all(Lists.concat(period, List.of(monthOf(own)))));
        Rel counted = Joins.inner(
                new Rel.Window(listed, Map.of(has, count), List.of()),
                months,
                List.of(Logic.equal(monthOf(own), month)));

        Reference start = parts.column("start", Type.DATE);
        Reference isWhole = parts.column("whole", Type.BOOLEAN);
        Expression whole = Logic.equal(has, all);
        Rel starts = new Rel.Group(
                counted,
                Maps.concat(
                        Joins.keys(period),
                        Joins.zip(List.of(start, isWhole), List.of(Logic.choice(whole, month, own), whole))),
                Map.of());

        Reference first = parts.column("first", Type.DATE);
        Reference last = parts.column("last", Type.DATE);
        Reference nth = parts.column("nth", Type.INTEGER);
        Expression each = Snippet.compile("date_add('day', n, start)", Map.of("n", nth, "start", start));
        Expression within = Snippet.compile(
                "(n = 0 or (whole and extract(day from d) > n)) and d between first and last",
                Map.of("n", nth, "whole", isWhole, "d", each, "first", first, "last", last));
        Rel bounded =
                Joins.inner(starts, new Rel.Group(calendar, Map.of(), Periods.extremes(first, last, day)), List.of());
        Rel days = Joins.inner(
                bounded,
                new Rel.Rows(List.of(nth), Lists.generate(LONGEST_MONTH, i -> List.of(Logic.number(i)))),
                List.of(within));
        return new Rel.Group(days, Maps.concat(Joins.keys(period), Map.of(own, each)), Map.of());
    }

    private static Expression monthOf(Expression day) {
        return Snippet.compile("date_trunc('month', d)", Map.of("d", day));
    }
}
