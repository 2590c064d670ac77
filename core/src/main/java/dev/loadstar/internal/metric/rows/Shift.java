package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.internal.model.MetricModel.Span;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * How a group's days are turned into those whose rows count. A row's day is moved by each of {@code inner}, and must then be
 * one of the group's days. With a {@code stretch} it must lie in that instead, which ends on the group's last day, moved back
 * by each of {@code outer}.
 *
 * @param role the path of the calendar role: a metric's {@code along}, until a question has settled it
 */
public record Shift(Optional<String> role, List<Span> inner, Optional<MetricModel.Stretch> stretch, List<Span> outer) {
    public static final Shift NONE = new Shift(Optional.empty(), List.of(), Optional.empty(), List.of());

    public Shift along(String path) {
        return new Shift(Optional.of(path), inner, stretch, outer);
    }

    public Shift offset(Span by) {
        return stretch.isEmpty()
                ? new Shift(role, Lists.concat(inner, List.of(by)), stretch, outer)
                : new Shift(role, inner, stretch, Lists.concat(List.of(by), outer));
    }

    /** It must have no stretch yet. */
    public Shift over(MetricModel.Stretch days) {
        return new Shift(role, inner, Optional.of(days), outer);
    }

    /** A row's day as the inner offsets move it. */
    Expression moved(Expression day) {
        Expression moved = day;
        for (Span by : inner) {
            moved = plus(moved, by);
        }
        return moved;
    }

    /** The last day that the outer offsets move to this one or an earlier one. A month's last day stays one. */
    Expression movedBack(Expression end) {
        Expression day = end;
        for (Span by : outer) {
            Expression back = plus(day, by.negated());
            day = !by.ofMonths()
                    ? back
                    : Snippet.compile(
                            "greatest(a, b)",
                            Map.of("a", back, "b", plus(plus(plus(day, Span.DAY), by.negated()), Span.DAY.negated())));
        }
        return day;
    }

    static Expression plus(Expression day, Span by) {
        return Snippet.compile(
                "date_add('" + (by.ofMonths() ? "month" : "day") + "', " + by.count() + ", d)", Map.of("d", day));
    }
}
