package dev.loadstar.internal.plan.dimension;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.calendar.CalendarColumns;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Type;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Fills a calendar between its bounds, and on a side without one, by whole years as far as it is needed. */
public record CalendarSteps(SqlContext context, Dimension.Calendar calendar) {
    private static final String DAY = CalendarColumns.DAY.name();

    /** Makes it whole as the model defines it, before any fact is looked at. */
    public List<Step> create() {
        Step narrow = Write.delete(calendar.table(), Sql.of("not ({})", mayHold(Sql.name(DAY))));
        Step unknown = Step.run(new DimensionSql(context, calendar).unknownMember());
        return Lists.concat(List.of(narrow, recompute(), unknown), cover(List.of()), context.analyze(name()));
    }

    private Sql mayHold(Sql day) {
        return Sql.of("{day} between {first} and {last}")
                .with("day", day)
                .with("first", context.literal(calendar.first(), Type.DATE))
                .with("last", context.literal(calendar.last(), Type.DATE));
    }

    /** Adds the days that it takes to cover its own and those of some queries, each of one column named {@code day}. */
    public List<Step> cover(List<Sql> days) {
        String span = context.workTable("span");
        List<Step> generate =
                Lists.concat(List.of(new Write.Append(calendar.table(), missingDays(span))), context.analyze(name()));
        return Lists.concat(
                context.createWork(span, span(days)),
                List.of(
                        Step.ifAny(Clauses.countRows(span), generate),
                        Step.when(Condition.Flag.PROFILING, generate),
                        context.dropWork(span)));
    }

    /** The first day to cover and the number of later ones; no row if none is missing, so that most builds generate nothing. */
    private Sql span(List<Sql> days) {
        Sql own = Sql.of("select {} as day from {} d", Sql.column("d", DAY), Sql.table(name()));
        Expression first = bound(calendar.from(), "earliest", "make_date(extract(year from seen), 1, 1)");
        Expression last = bound(calendar.to(), "newest", "make_date(extract(year from seen), 12, 31)");
        Expression length = Snippet.compile("date_diff('day', a, b)", Map.of("a", first, "b", last));
        return Sql.of("""
                select {first} as first_day, {length} as days
                from (select min(t.day) as earliest, max(t.day) as newest from ({all_days}) t where {may_hold}) e
                where {length} + 1 <> (select count(*) from ({own_days}) t where {may_hold})""")
                .with("first", context.render(first))
                .with("length", context.render(length))
                .with("all_days", Sql.join("\nunion all ", Lists.concat(List.of(own), days)))
                .with("own_days", own)
                .with("may_hold", mayHold(Sql.raw("t.day")));
    }

    private static Expression bound(Optional<LocalDate> given, String seen, String otherwise) {
        return given.isPresent()
                ? new Literal(given.get(), Type.DATE)
                : Snippet.compile(otherwise, Map.of("seen", new Reference("e", seen, Type.DATE)));
    }

    private Sql missingDays(String span) {
        // The engine may compute a day before it applies the filter, and one past the year 9999 would fail.
        Expression day = Snippet.compile(
                "date_add('day', least(n, days), first_day)",
                Map.of(
                        "n",
                        new Reference("numbers", "n", Type.INTEGER),
                        "days",
                        new Reference("span", "days", Type.INTEGER),
                        "first_day",
                        new Reference("span", "first_day", Type.DATE)));
        long mostDays = ChronoUnit.DAYS.between(calendar.first(), calendar.last());
        return Sql.of("""
                select {columns}
                from (select {nth_day} as {day} from {span} span cross join ({numbers}) numbers where numbers.n <= span.days) s
                left join {calendar} d on d.{day} = s.{day}
                where d.{day} is null""")
                .with("columns", Lists.map(List.copyOf(calendar.columns().values()), context::render))
                .with("nth_day", context.render(day))
                .with("day", CalendarColumns.DAY)
                .with("span", Sql.table(span))
                .with("numbers", Clauses.numbers(context.dialect(), mostDays))
                .with("calendar", calendar.table());
    }

    /** Computes the columns of the days that are there anew, since what they mean may have been edited. */
    private Step recompute() {
        Map<String, Sql> values = new LinkedHashMap<>();
        calendar.columns().forEach((name, value) -> values.put(name, context.render(value)));
        values.keySet().removeAll(List.of(calendar.keyColumn(), DAY));
        Sql day = context.render(Input.reference(CalendarColumns.DAY));
        Sql days = Sql.of("({}) {}", Sql.of("select {} from {}", day, InputSql.plain(name())), InputSql.ALIAS);
        return context.update(name(), values, days, Sql.of("{} = {}", Sql.column("d", DAY), day));
    }

    /** Comes after the facts, which may add days. */
    public List<Step> markHolidays() {
        List<List<Sql>> rows = new ArrayList<>();
        calendar.holidays()
                .ifPresent(holidays -> holidays.between(calendar.first(), calendar.last())
                        .forEach(
                                (day, name) -> rows.add(List.of(context.literal(day, Type.DATE), context.text(name)))));
        if (rows.isEmpty()) {
            return List.of();
        }
        String work = context.workTable("holidays");
        Expression ownDay = new Reference("d", DAY, Type.DATE);
        Map<String, Sql> marks = Maps.mapValues(
                calendar.onHoliday(new Reference("h", "name", Type.TEXT)),
                value -> context.render(Rels.substitute(value, Map.of(Input.reference(CalendarColumns.DAY), ownDay))));
        Sql unmarked =
                Sql.of("{} = h.day and {} is null", Sql.column("d", DAY), Sql.column("d", CalendarColumns.HOLIDAY));
        return Lists.concat(
                context.createWork(work, context.dialect().rows(List.of("day", "name"), rows)),
                List.of(context.update(name(), marks, Clauses.table(work, "h"), unmarked), context.dropWork(work)));
    }

    private String name() {
        return calendar.tableName();
    }
}
