package dev.loadstar.internal.metric;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Aggregate;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The query that gives a row for each group, with every measure. Each fact is aggregated on its own, and the results are
 * stacked and folded, not joined: so no row is multiplied, and NULL is one group.
 */
record MeasureQuery(ResolvedQuestion inquiry, Dialect dialect) {
    private static final String PART = "p";

    static Set<String> tables(ResolvedQuestion inquiry) {
        Set<String> tables = new LinkedHashSet<>();
        for (Measure.Rows rows : parts(inquiry)) {
            tables.add(rows.fact());
            new Scan(inquiry, rows)
                    .joins()
                    .forEach(step -> tables.add(step.table().name()));
        }
        return tables;
    }

    /** Of the scan that has the most. */
    static int mostJoins(ResolvedQuestion inquiry) {
        return parts(inquiry).stream()
                .mapToInt(rows -> new Scan(inquiry, rows).width())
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
        List<Measure.Rows> parts = parts(inquiry);
        if (parts.size() == 1) {
            return part(parts.get(0));
        }
        List<Sql> columns = new ArrayList<>(groups());
        inquiry.measures.forEach((column, measure) -> {
            Sql only = dialect.render(new Aggregate(
                    Aggregate.Kind.MAX,
                    Optional.of(new Reference(PART, column.column(), column.type())),
                    column.type()));
            columns.add(
                    Sql.of(measure.counts() ? "coalesce({}, 0) as {}" : "{} as {}", only, Sql.name(column.column())));
        });
        return Sql.of(
                "select {}\nfrom (\n{}\n) {}{}",
                Sql.list(columns),
                Sql.join("\nunion all\n", parts.stream().map(this::part).toList()),
                Sql.name(PART),
                groupBy(groups()));
    }

    private static List<Measure.Rows> parts(ResolvedQuestion inquiry) {
        return inquiry.measures.values().stream().map(Measure::rows).distinct().toList();
    }

    private List<Sql> groups() {
        return inquiry.groups().stream()
                .map(column -> Sql.column(PART, ((Reference) column).column()))
                .toList();
    }

    /** One scan's measures, and NULL for the others. */
    private Sql part(Measure.Rows rows) {
        Scan scan = new Scan(inquiry, rows);
        Scan.Level level = scan.level(dialect);
        List<Sql> groups = level.render(scan.groups());
        Map<String, Sql> columns = new LinkedHashMap<>();
        for (int i = 0; i < groups.size(); i++) {
            columns.put(((Reference) inquiry.groups().get(i)).column(), groups.get(i));
        }
        inquiry.measures.forEach((column, measure) -> columns.put(
                column.column(),
                level.render(
                        measure.rows().equals(rows)
                                ? measure.aggregate()
                                : new Expression.Literal(null, column.type()))));
        Sql select = Sql.join(
                ",\n       ",
                columns.entrySet().stream()
                        .map(column -> Sql.of("{} as {}", column.getValue(), Sql.name(column.getKey())))
                        .toList());
        return Sql.of("select {}\n{}{}", select, level.from(), groupBy(groups));
    }

    static Sql groupBy(List<Sql> values) {
        return values.isEmpty() ? Sql.EMPTY : Sql.of("\ngroup by {}", Sql.list(values));
    }
}
