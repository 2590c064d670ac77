package dev.loadstar.internal.metric.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.metric.role.FactScope;
import dev.loadstar.internal.metric.role.RoleStep;
import dev.loadstar.internal.model.MetricModel;
import dev.loadstar.internal.model.MetricModel.Span;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Parts;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.model.Word;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The periods that a question's groups stand for, and the days whose rows count in each under a {@link Shift}. All of it comes
 * from the calendar, but for the fact's last day.
 */
final class Periods {
    /**
     * For each key of the calendar, a row for each period that its day counts in.
     *
     * @param period the values of the groups that are the calendar's
     */
    record Pairs(RoleStep role, Rel rows, Reference key, List<Reference> period) {
        Rel joinedTo(Rel facts, Expression pointer) {
            return Joins.inner(facts, rows, List.of(Logic.equal(pointer, key)));
        }
    }

    /** Rows that each have a day, and the first day of its year, month or the like if a running figure starts over there. */
    record Days(Rel rows, Reference day, List<Reference> start) {}

    private static final int LONGEST_YEAR = 53 * 7;

    final RoleStep role;
    /** The calendar's key in the {@link #days}. */
    final Reference key;
    /** A column for each of the groups' values that is the calendar's. */
    final List<Reference> period;
    /** 1 in a period that has begun by the fact's last day, and NULL in a later one. */
    final Reference hasBegun;

    private final FactScope fact;
    private final Parts parts;
    private final Shift shift;
    private final List<Expression> values;
    private final List<Expression> where;
    private final Expression day;
    private final LastDays lastDays;

    /** Takes the groups' values and the conditions that are the calendar's. */
    Periods(
            FactScope fact,
            Parts parts,
            Shift shift,
            List<Expression> values,
            List<Expression> where,
            LastDays lastDays) {
        this.fact = fact;
        this.parts = parts;
        this.shift = shift;
        this.lastDays = lastDays;
        role = roleOf(fact, shift);
        this.values = Lists.map(values, role::within);
        this.where = Lists.map(where, role::within);
        day = movable(fact.dayOf(role).orElseThrow());
        key = parts.column("key", Type.INTEGER);
        period = Lists.map(values, value -> parts.column("period", value.type()));
        hasBegun = parts.column("begun", Type.INTEGER);
    }

    static RoleStep roleOf(FactScope fact, Shift shift) {
        return fact.path(Word.asked(shift.role().orElseThrow()));
    }

    /** NULL for a day near the ends of time, which some calendars have as a marker, and which could not be moved. */
    static Expression movable(Reference day) {
        return Snippet.compile(
                "case when d between date '0500-01-01' and date '9499-12-31' then d end", Map.of("d", day));
    }

    /** A day as a count of days. */
    static Expression number(Expression day) {
        return Snippet.compile("date_diff('day', date '0001-01-01', d)", Map.of("d", day));
    }

    Pairs pairs() {
        Days days = days();
        Rel paired;
        if (shift.stretch().isEmpty()) {
            Days admitted = admittedDays();
            paired = Joins.inner(days.rows(), admitted.rows(), List.of(Logic.equal(days.day(), admitted.day())));
        } else if (shift.stretch().get() instanceof MetricModel.Window window) {
            paired = inWindows(days, window.span());
        } else {
            Days ends = ends();
            paired = Joins.inner(days.rows(), ends.rows(), upTo(days, ends));
        }
        return new Pairs(role, only(paired, Joins.keys(Lists.concat(List.of(key, hasBegun), period))), key, period);
    }

    /** Whether a day counts in a running figure that ends on another. */
    static List<Expression> upTo(Days days, Days ends) {
        return Lists.concat(
                Lists.generate(
                        days.start().size(),
                        i -> Logic.equal(days.start().get(i), ends.start().get(i))),
                List.of(Snippet.compile("d <= e", Map.of("d", days.day(), "e", ends.day()))));
    }

    /** Each day of the calendar under its {@link #key}, as the offsets move it. */
    Days days() {
        Reference moved = parts.column("day", Type.DATE);
        return withStart(
                only(calendar(List.of()), Joins.zip(List.of(key, moved), List.of(role.surrogate(), shift.moved(day)))),
                moved);
    }

    /** Each period with its last day, or the fact's if that is within it, as the offsets move it back. */
    Days ends() {
        Reference first = parts.column("first", Type.DATE);
        Reference last = parts.column("last", Type.DATE);
        Days admitted = admitted();
        Rel periods = new Rel.Group(admitted.rows(), Joins.keys(period), extremes(first, last, admitted.day()));
        LastDays.Latest latest = lastDays.of(fact, role);
        Reference end = parts.column("end", Type.DATE);
        Map<Reference, Expression> columns = Joins.keys(period);
        columns.put(hasBegun, begun(first, latest.day()));
        columns.put(
                end,
                Snippet.compile(
                        "case when latest >= first and latest < last then latest else last end",
                        Map.of(
                                "first",
                                shift.movedBack(first),
                                "last",
                                shift.movedBack(last),
                                "latest",
                                shift.moved(latest.day()))));
        return withStart(only(Joins.inner(periods, latest.row(), List.of()), columns), end);
    }

    static Map<Reference, Aggregate> extremes(Reference least, Reference greatest, Expression value) {
        return Maps.concat(
                Map.of(least, Aggregate.extreme(Aggregate.Kind.MIN, value)),
                Map.of(greatest, Aggregate.extreme(Aggregate.Kind.MAX, value)));
    }

    /** The {@link #admitted} days, with {@link #hasBegun}. */
    private Days admittedDays() {
        Days admitted = admitted();
        Rel days = admitted.rows();
        Reference own = admitted.day();
        Reference first = parts.column("first", Type.DATE);
        Reference last = parts.column("last", Type.DATE);
        Map<Reference, WindowCall> bounds = Maps.mapValues(
                extremes(first, last, own), extreme -> WindowCall.of(extreme, Over.all(List.copyOf(period))));
        LastDays.Latest latest = lastDays.of(fact, role);
        // A period of several years ends with the fact's last one, however far another fact has made the calendar grow.
        Expression isDue = Snippet.compile(
                "extract(year from d) <= extract(year from latest) or first > latest or date_diff('day', first, last) < "
                        + LONGEST_YEAR,
                Map.of("d", own, "latest", latest.day(), "first", first, "last", last));
        Rel rows = Joins.inner(new Rel.Window(days, bounds, List.of()), latest.row(), List.of(isDue));
        return new Days(new Rel.Compute(rows, Map.of(hasBegun, begun(first, latest.day()))), own, List.of());
    }

    private static Expression begun(Expression first, Expression latest) {
        return Snippet.compile("case when first <= latest then 1 end", Map.of("first", first, "latest", latest));
    }

    /** A window touches at most two blocks of its own length, which gives the engine a key to join by. */
    private Rel inWindows(Days days, Span span) {
        Days ends = ends();
        Reference back = parts.column("back", Type.INTEGER);
        Reference block = parts.column("block", Type.INTEGER);
        Reference first = parts.column("first", Type.DATE);
        Expression length = Logic.number(span.mostDays());
        Rel twice = Joins.inner(
                ends.rows(),
                new Rel.Rows(List.of(back), List.of(List.of(Logic.number(0)), List.of(Logic.number(1)))),
                List.of());
        Map<Reference, Expression> columns = Joins.keys(Lists.concat(period, List.of(hasBegun, ends.day())));
        columns.put(
                block,
                Snippet.compile(
                        "div(n, length) - back", Map.of("n", number(ends.day()), "length", length, "back", back)));
        columns.put(first, Shift.plus(Shift.plus(ends.day(), Span.DAY), span.negated()));
        return Joins.inner(
                days.rows(),
                only(twice, columns),
                List.of(
                        Logic.equal(
                                Snippet.compile("div(n, length)", Map.of("n", number(days.day()), "length", length)),
                                block),
                        Snippet.compile(
                                "d between first and last",
                                Map.of("d", days.day(), "first", first, "last", ends.day()))));
    }

    private Days withStart(Rel rows, Reference moment) {
        if (!(shift.stretch().orElse(null) instanceof MetricModel.Cumulative since)
                || since == MetricModel.Cumulative.ALL) {
            return new Days(rows, moment, List.of());
        }
        Reference start = parts.column("start", Type.DATE);
        Optional<String> column = since.column();
        if (column.isEmpty()) {
            Expression truncated = Snippet.compile(
                    "date_trunc('" + since.name().toLowerCase(Locale.ROOT) + "', d)", Map.of("d", moment));
            return new Days(new Rel.Compute(rows, Map.of(start, truncated)), moment, List.of(start));
        }
        Reference name = role.column(column.get());
        Reference next = parts.column("next", Type.DATE);
        Rel starts = new Rel.Group(
                calendar(List.of()),
                Map.of(parts.like(name), name),
                Map.of(start, Aggregate.extreme(Aggregate.Kind.MIN, day)));
        WindowCall following = WindowCall.of(
                WindowCall.Function.LEAD,
                Over.ordered(List.of(), List.of(SortKey.ascending(start))),
                start,
                Logic.number(1));
        Expression within = Snippet.compile(
                "d >= start and (next is null or d < next)", Map.of("d", moment, "start", start, "next", next));
        return new Days(
                Joins.inner(rows, new Rel.Window(starts, Map.of(next, following), List.of()), List.of(within)),
                moment,
                List.of(start));
    }

    /** Each day that the conditions admit, with its period. */
    private Days admitted() {
        Reference own = parts.column("day", Type.DATE);
        Rel listed = only(
                Rel.filter(calendar(Lists.concat(values, where)), where),
                Maps.concat(Joins.zip(period, values), Map.of(own, day)));
        boolean isByDay = values.contains(fact.dayOf(role).orElseThrow())
                || values.contains(role.surrogate())
                || role.table().naturalKey().stream().map(role::column).allMatch(values::contains);
        return new Days(
                isByDay || fact.roles().generated(role.table().name()).isPresent()
                        ? listed
                        : new WholeMonths(parts, calendar(List.of()), day).add(listed, period, own),
                own,
                List.of());
    }

    private Rel calendar(List<Expression> read) {
        return new Rel.Filter(Joins.ofRole(fact, role, read), List.of(Logic.not(Logic.isNull(day))));
    }

    /** Distinct rows with no other columns. It hides the calendar's, which a tree may have several times. */
    private static Rel only(Rel rows, Map<Reference, Expression> columns) {
        return new Rel.Group(rows, columns, Map.of());
    }
}
