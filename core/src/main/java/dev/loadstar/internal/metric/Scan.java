package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.text.Fingerprint;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.Operator;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The rows of one fact that a question aggregates for some of its measures.
 *
 * <p>It joins only on whole numbers, and its only windows are ranks. MariaDB compares every pair of rows in a join on
 * long text, and reads a partition again for each of its rows in {@code max() over}.
 */
final class Scan {
    private static final String INNER = "_rows";
    private static final Reference PLACE = new Reference(INNER, "_place", Type.INTEGER);

    private final FactScope fact;
    private final Measure.Rows rows;
    private final List<Expression> groups;
    private final List<Expression> where;

    /** What is read of the rows that pass {@code where}. */
    private final List<Expression> read = new ArrayList<>();

    Scan(ResolvedQuestion resolved, Measure.Rows rows) {
        this.rows = rows;
        fact = resolved.metrics.scope(rows.fact());
        groups = Lists.map(resolved.groupings, grouping -> grouping.in(rows.fact()));
        where = resolved.where.getOrDefault(rows.fact(), List.of());
        resolved.measures.values().stream()
                .filter(measure -> measure.rows().equals(rows))
                .forEach(measure -> read.add(measure.aggregate()));
        rows.each().ifPresent(each -> {
            read.addAll(each.role().member());
            each.role().version().ifPresent(read::add);
            read.addAll(each.preferences());
        });
    }

    List<Expression> groups() {
        return groups;
    }

    List<RoleStep> joins() {
        return joins(columns(groups, where, read, per()));
    }

    /** The tables beside the fact in its widest FROM. */
    int width() {
        return joins().size() + (rows.last().isPresent() && per().isEmpty() ? 1 : 0);
    }

    Level level(Dialect dialect) {
        Level joined = new Level(from(joins()), Scan::aliased, where, dialect);
        Level dated = rows.last()
                .map(last -> last.per().isEmpty() ? withLastDates(joined, last) : withOwnLastDates(joined, last))
                .orElse(joined);
        return rows.each().map(each -> onePerMember(dated, each)).orElse(dated);
    }

    /** A date is in one period only, so no row finds two last dates. The unknown date has the least key. */
    private Level withLastDates(Level joined, Last last) {
        Dialect dialect = joined.dialect();
        List<Expression> period = period(last);
        List<Expression> bounds = bounds(last);
        Level all = new Level(from(joins(columns(period, bounds))), Scan::aliased, bounds, dialect);
        Sql day = joined.render(last.role().pointer());
        Sql tables = Sql.of("""
                {tables}
                left join (
                select {lastDay}
                {from}{groupBy}
                ) {alias} on {found} = {day}""")
                .with("tables", joined.tables())
                .with("lastDay", MeasureQuery.as(dialect.workColumn(Sql.of("max({})", day), Type.INTEGER), Last.DAY))
                .with("from", all.from())
                .with("groupBy", MeasureQuery.groupBy(all.render(period)))
                .with("alias", Sql.name(Last.DAY.relation()))
                .with("found", joined.render(Last.DAY))
                .with("day", day);
        return new Level(tables, Scan::aliased, where, dialect);
    }

    private Level withOwnLastDates(Level joined, Last last) {
        Level all = joined.keeping(bounds(last));
        Sql lastDay = Sql.of("case when rank() over (partition by {period} order by {day} desc) = 1 then {day} end")
                .with("period", all.renderDistinct(Lists.concat(period(last), last.per())))
                .with("day", all.render(last.role().pointer()));
        return all.adding(Last.DAY, lastDay, columns(groups, where, read)).keeping(where);
    }

    /** Keeps one row for each member in a group. DISTINCT comes first, and what is left is ranked only if it can still differ. */
    private Level onePerMember(Level counted, Each each) {
        List<Reference> columns = columns(groups, read);
        Level members = counted.distinct(columns);
        List<Sql> order = new ArrayList<>(members.render(each.preferences()));
        each.role().version().ifPresent(start -> order.add(Sql.of("{} desc", members.render(start))));
        if (order.isEmpty()) {
            return members;
        }
        Sql place = Sql.of("row_number() over (partition by {member} order by {order})")
                .with(
                        "member",
                        members.renderDistinct(Lists.concat(groups, each.role().member())))
                .with("order", order);
        return members.adding(PLACE, place, columns)
                .keeping(List.of(new Expression.Call(Operator.EQUAL, List.of(PLACE, Logic.number(1)), Type.BOOLEAN)));
    }

    private List<Reference> per() {
        return rows.last().map(Last::per).orElse(List.of());
    }

    private List<Expression> period(Last last) {
        return Lists.filter(groups, last::isOfCalendar);
    }

    private List<Expression> bounds(Last last) {
        return where.stream().flatMap(part -> last.period(part).stream()).toList();
    }

    private List<RoleStep> joins(List<Reference> columns) {
        return columns.stream()
                .filter(column -> !column.equals(Last.DAY))
                .flatMap(column -> fact.stepsTo(column.relation()).stream())
                .distinct()
                .toList();
    }

    /** Every key has its member, so an outer join gives the same rows, and keeps the fact the table that is scanned. */
    private Sql from(List<RoleStep> steps) {
        List<Sql> tables = new ArrayList<>(List.of(Sql.of("{} {}", Sql.table(rows.fact()), Sql.name(FactScope.OWN))));
        for (RoleStep step : steps) {
            tables.add(Sql.of("left join {table} {alias} on {key} = {pointer}")
                    .with("table", step.table())
                    .with("alias", Sql.name(alias(step.path())))
                    .with("key", Sql.column(alias(step.path()), step.key().key()))
                    .with("pointer", Sql.column(alias(step.from()), step.key().column())));
        }
        return Sql.join("\n", tables);
    }

    @SafeVarargs
    private static List<Reference> columns(Collection<? extends Expression>... uses) {
        List<Reference> columns = new ArrayList<>();
        for (Collection<? extends Expression> use : uses) {
            use.forEach(expression -> columns.addAll(Expressions.references(expression)));
        }
        return columns.stream().distinct().toList();
    }

    private static Reference aliased(Reference column) {
        return new Reference(alias(column.relation()), column.column(), column.type());
    }

    /** An engine may cut a long name, and two paths would then be one. */
    private static String alias(String path) {
        return path.length() <= Names.LONGEST
                ? path
                : "_" + Fingerprint.of(path).substring(0, 16);
    }

    /**
     * The FROM and WHERE of one of the nested queries.
     *
     * @param naming what a column that the fact reaches is called there
     */
    record Level(Sql tables, UnaryOperator<Reference> naming, List<Expression> conditions, Dialect dialect) {
        Sql from() {
            return Sql.of("from {}{}", tables, MeasureQuery.where(Lists.map(conditions, this::named), dialect));
        }

        Sql render(Expression expression) {
            return dialect.render(named(expression));
        }

        List<Sql> render(List<? extends Expression> expressions) {
            return Lists.map(expressions, this::render);
        }

        private List<Sql> renderDistinct(List<Expression> expressions) {
            return render(expressions.stream().distinct().toList());
        }

        private Expression named(Expression expression) {
            return Expressions.replaceColumns(expression, naming::apply);
        }

        private Level keeping(List<Expression> others) {
            return new Level(tables, naming, others, dialect);
        }

        private Level distinct(List<Reference> columns) {
            return nested("select distinct", columns, render(columns));
        }

        private Level adding(Reference added, Sql value, List<Reference> carried) {
            List<Reference> columns = columns(carried, List.of(added));
            return nested(
                    "select", columns, Lists.map(columns, column -> column.equals(added) ? value : render(column)));
        }

        private Level nested(String verb, List<Reference> columns, List<Sql> values) {
            UnaryOperator<Reference> numbered =
                    column -> new Reference(INNER, "_c" + (columns.indexOf(column) + 1), column.type());
            List<Sql> select =
                    Lists.generate(columns.size(), i -> MeasureQuery.as(values.get(i), numbered.apply(columns.get(i))));
            Sql query = Sql.of("(\n{verb} {columns}\n{from}\n) {alias}")
                    .with("verb", Sql.raw(verb))
                    .with("columns", select)
                    .with("from", from())
                    .with("alias", Sql.name(INNER));
            return new Level(query, numbered, List.of(), dialect);
        }
    }
}
