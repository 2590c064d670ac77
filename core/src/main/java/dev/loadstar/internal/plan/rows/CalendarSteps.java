package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Literal;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.CalendarColumns;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Condition;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Type;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Fills a calendar between its bounds, and on a side without one, by whole years as far as it is needed. */
public record CalendarSteps(SqlContext writer, Dimension.Calendar calendar) {

    /** Makes it whole as the model defines it, before any fact is looked at. */
    public List<Step> create() {
        Step narrow = new Write.Delete(
                calendar.table(), Optional.of(Sql.of("not ({})", holds(Sql.name(CalendarColumns.DAY.name())))));
        return Lists.concat(
                List.of(narrow, recompute(), new DimensionSql(writer, calendar).unknownMember()),
                cover(List.of()),
                writer.analyze(calendar.table().name()));
    }

    /** Whether a day is one that the calendar may hold. */
    private Sql holds(Sql day) {
        return Sql.of(
                "{} between {} and {}",
                day,
                writer.literal(calendar.first(), Type.DATE),
                writer.literal(calendar.last(), Type.DATE));
    }

    /** Adds the days that it takes to cover its own and those of some queries, each of one column named {@code day}. */
    List<Step> cover(List<Sql> days) {
        Sql own = Sql.of(
                "select {} as day from {} d",
                Sql.column("d", CalendarColumns.DAY.name()),
                Sql.table(calendar.table().name()));
        Map<String, Expression> seen = Map.of(
                "earliest",
                new Reference("e", "earliest", Type.DATE),
                "newest",
                new Reference("e", "newest", Type.DATE));
        Expression first = bound(calendar.from(), "make_date(extract(year from earliest), 1, 1)", seen);
        Expression last = bound(calendar.to(), "make_date(extract(year from newest), 12, 31)", seen);
        Expression length = Snippet.compile("date_diff('day', a, b)", Map.of("a", first, "b", last));
        String span = writer.workTable("span");
        // It has no row if no day is missing, so that most builds generate nothing.
        Sql measured = Sql.of(
                """
                select {} as first_day, {} as days
                from (select min(t.day) as earliest, max(t.day) as newest from ({}) t where {}) e
                where {} + 1 <> (select count(*) from ({}) t where {})""",
                writer.render(first),
                writer.render(length),
                Sql.join("\nunion all ", Lists.concat(List.of(own), days)),
                holds(Sql.raw("t.day")),
                writer.render(length),
                own,
                holds(Sql.raw("t.day")));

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
        Sql date = Sql.name(CalendarColumns.DAY.name());
        Sql missing = Sql.of(
                """
                select {}
                from (select {} as {} from {} span cross join ({}) numbers where numbers.n <= span.days) s
                left join {} d on d.{} = s.{}
                where d.{} is null""",
                Sql.list(
                        calendar.columns().values().stream().map(writer::render).toList()),
                writer.render(day),
                date,
                Sql.table(span),
                Clauses.numbers(writer.dialect(), ChronoUnit.DAYS.between(calendar.first(), calendar.last())),
                Sql.table(calendar.table().name()),
                date,
                date,
                date);
        List<Step> generate = Lists.concat(
                List.of(new Write.Append(calendar.table(), missing)),
                writer.analyze(calendar.table().name()));
        return Lists.concat(
                writer.createWork(span, measured),
                List.of(
                        Step.ifAny(Sql.of("select count(*) from {}", Sql.table(span)), generate),
                        Step.when(Condition.Flag.PROFILING, generate),
                        writer.dropWork(span)));
    }

    private static Expression bound(Optional<LocalDate> given, String otherwise, Map<String, Expression> seen) {
        return given.isPresent() ? new Literal(given.get(), Type.DATE) : Snippet.compile(otherwise, seen);
    }

    /** Computes the columns of the days that are there anew, since what they mean may have been edited. */
    private Step recompute() {
        Map<String, Expression> columns = calendar.columns();
        columns.keySet().removeAll(List.of(calendar.keyColumn(), CalendarColumns.DAY.name()));
        Map<String, Sql> values = new LinkedHashMap<>();
        columns.forEach((name, value) -> values.put(name, writer.render(value)));
        Sql day = writer.render(Input.reference(CalendarColumns.DAY));
        return writer.update(
                calendar.table(),
                values,
                Sql.of("(select {} from {}) {}", day, InputSql.plain(calendar.table()), InputSql.ALIAS),
                Sql.of("{} = {}", Sql.column("d", CalendarColumns.DAY.name()), day));
    }

    /** Once it has all of its days. */
    public List<Step> markHolidays() {
        Map<LocalDate, String> names = calendar.holidays()
                .map(holidays -> holidays.between(calendar.first(), calendar.last()))
                .orElse(Map.of());
        if (names.isEmpty()) {
            return List.of();
        }
        List<List<Sql>> rows = names.entrySet().stream()
                .map(day -> List.of(writer.literal(day.getKey(), Type.DATE), writer.text(day.getValue())))
                .toList();
        String work = writer.workTable("holidays");
        Map<String, Sql> marks = new LinkedHashMap<>();
        marks.put(CalendarColumns.IS_HOLIDAY, writer.literal(true, Type.BOOLEAN));
        marks.put(CalendarColumns.HOLIDAY, Sql.raw("h.name"));
        Step mark = writer.update(
                calendar.table(),
                marks,
                Sql.of("{} h", Sql.table(work)),
                Sql.of(
                        "{} = h.day and {} is null",
                        Sql.column("d", CalendarColumns.DAY.name()),
                        Sql.column("d", CalendarColumns.HOLIDAY)));
        return Lists.concat(
                writer.createWork(work, writer.dialect().rows(List.of("day", "name"), rows)),
                List.of(mark, writer.dropWork(work)));
    }
}
