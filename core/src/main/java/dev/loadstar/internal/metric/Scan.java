package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Over;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.SortKey;
import dev.loadstar.internal.query.WindowCall;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The rows of one fact that a question aggregates for some of its measures. */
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

    Rel rows() {
        Rel all = joined(joins());
        Rel dated = rows.last()
                .map(last -> last.per().isEmpty() ? withLastDates(all, last) : withOwnLastDates(all, last))
                .orElse(all);
        Rel kept = Rel.filter(dated, where);
        return rows.each().map(each -> onePerMember(kept, each)).orElse(kept);
    }

    /** A date is in one period only, so no row finds two last dates. The unknown date has the least key. */
    private Rel withLastDates(Rel all, Last last) {
        List<Expression> period = period(last);
        List<Expression> bounds = bounds(last);
        Reference day = last.role().pointer();
        Map<Reference, Expression> keys = new LinkedHashMap<>();
        period.forEach(value -> keys.put(new Reference(INNER, "_period" + keys.size(), value.type()), value));
        Rel lastDays = new Rel.Group(
                Rel.filter(joined(joins(columns(period, bounds))), bounds),
                keys,
                Map.of(Last.DAY, Aggregate.extreme(Aggregate.Kind.MAX, day)));
        return new Rel.Join(Rel.Join.Kind.LEFT, all, lastDays, List.of(Logic.equal(day, Last.DAY)));
    }

    private Rel withOwnLastDates(Rel all, Last last) {
        Reference day = last.role().pointer();
        Reference rank = new Reference(INNER, "_rank", Type.INTEGER);
        Over newestFirst = Over.ordered(Lists.concat(period(last), last.per()), List.of(SortKey.descending(day)));
        Rel ranked = new Rel.Window(
                Rel.filter(all, bounds(last)),
                Map.of(rank, WindowCall.of(WindowCall.Function.RANK, newestFirst)),
                List.of());
        return new Rel.Compute(ranked, Map.of(Last.DAY, Logic.onlyIf(Logic.equal(rank, Logic.number(1)), day)));
    }

    /** Keeps one row for each member in a group. Equal rows go first, and what is left is ranked only if it can still differ. */
    private Rel onePerMember(Rel counted, Each each) {
        Rel members = new Rel.Group(counted, Maps.of(columns(groups, read), column -> column), Map.of());
        List<SortKey> order = Lists.concat(
                Lists.map(each.preferences(), SortKey::ascending),
                each.role().version().map(SortKey::descending).stream().toList());
        if (order.isEmpty()) {
            return members;
        }
        WindowCall place = WindowCall.of(
                WindowCall.Function.ROW_NUMBER,
                Over.ordered(Lists.concat(groups, each.role().member()), order));
        return new Rel.Filter(
                new Rel.Window(members, Map.of(PLACE, place), List.of()), List.of(Logic.equal(PLACE, Logic.number(1))));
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
    private Rel joined(List<RoleStep> steps) {
        Rel joined = scan(fact.fact(), FactScope.OWN);
        for (RoleStep step : steps) {
            Reference key = new Reference(step.path(), step.key().key(), Type.INTEGER);
            joined = new Rel.Join(
                    Rel.Join.Kind.LOOKUP,
                    joined,
                    scan(step.table(), step.path()),
                    List.of(Logic.equal(step.pointer(), key)));
        }
        return joined;
    }

    static Rel scan(Table table, String relation) {
        return new Rel.Scan(
                table.name(),
                relation,
                Lists.map(table.columns(), column -> new Reference(relation, column.name(), column.type())));
    }

    @SafeVarargs
    private static List<Reference> columns(Collection<? extends Expression>... uses) {
        List<Reference> columns = new ArrayList<>();
        for (Collection<? extends Expression> use : uses) {
            use.forEach(expression -> columns.addAll(Expressions.references(expression)));
        }
        return columns.stream().distinct().toList();
    }
}
