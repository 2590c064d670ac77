package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The query that gives a row for each group, with every measure. Each fact is aggregated on its own, and the results are
 * unioned and grouped again, not joined: so no row is multiplied, and NULL is one group.
 */
record MeasureQuery(ResolvedQuestion resolved, Dialect dialect) {
    private static final String PART = "p";

    static Set<String> tables(ResolvedQuestion resolved) {
        Set<String> tables = new LinkedHashSet<>();
        for (Measure.Rows rows : parts(resolved)) {
            tables.add(rows.fact());
            new Scan(resolved, rows)
                    .joins()
                    .forEach(step -> tables.add(step.table().name()));
        }
        return tables;
    }

    /** Of the scan that has the most. */
    static int mostJoins(ResolvedQuestion resolved) {
        return parts(resolved).stream()
                .mapToInt(rows -> new Scan(resolved, rows).width())
                .max()
                .orElse(0);
    }

    static Sql where(List<Expression> conditions, Dialect dialect) {
        if (conditions.isEmpty()) {
            return Sql.EMPTY;
        }
        Expression all = Logic.all(conditions);
        Sql filter = dialect.render(all);
        return Sql.of("\nwhere {}", Expressions.canFailWithin(all) ? dialect.unsplitFilter(filter) : filter);
    }

    Sql sql() {
        List<Measure.Rows> parts = parts(resolved);
        if (parts.size() == 1) {
            return part(parts.get(0));
        }
        List<Sql> columns = new ArrayList<>(groups());
        resolved.measures.forEach((column, measure) -> {
            Sql only = dialect.render(
                    Aggregate.extreme(Aggregate.Kind.MAX, new Reference(PART, column.column(), column.type())));
            columns.add(as(measure.aggregate().counts() ? Sql.of("coalesce({}, 0)", only) : only, column));
        });
        return Sql.of("select {columns}\nfrom (\n{parts}\n) {alias}{groupBy}")
                .with("columns", columns)
                .with("parts", Sql.join("\nunion all\n", Lists.map(parts, this::part)))
                .with("alias", Sql.name(PART))
                .with("groupBy", groupBy(groups()));
    }

    private static List<Measure.Rows> parts(ResolvedQuestion resolved) {
        return resolved.measures.values().stream().map(Measure::rows).distinct().toList();
    }

    private List<Sql> groups() {
        return Lists.map(resolved.groups(), column -> Sql.column(PART, ((Reference) column).column()));
    }

    /** One scan's measures, and NULL for the others. */
    private Sql part(Measure.Rows rows) {
        Scan scan = new Scan(resolved, rows);
        Scan.Level level = scan.level(dialect);
        List<Sql> groups = level.render(scan.groups());
        List<Sql> columns = new ArrayList<>();
        for (int i = 0; i < groups.size(); i++) {
            columns.add(as(groups.get(i), (Reference) resolved.groups().get(i)));
        }
        resolved.measures.forEach((column, measure) -> {
            Expression value =
                    measure.rows().equals(rows) ? measure.aggregate() : new Expression.Literal(null, column.type());
            columns.add(as(level.render(value), column));
        });
        return Sql.of("select {columns}\n{from}{groupBy}")
                .with("columns", Sql.join(",\n       ", columns))
                .with("from", level.from())
                .with("groupBy", groupBy(groups));
    }

    static Sql as(Sql value, Reference column) {
        return Sql.of("{} as {}", value, Sql.name(column.column()));
    }

    static Sql groupBy(List<Sql> values) {
        return values.isEmpty() ? Sql.EMPTY : Sql.of("\ngroup by {}", Sql.list(values));
    }
}
