package dev.loadstar.internal.metric;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.metric.Heading;
import dev.loadstar.spi.backend.Dialect;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A question that can be answered. It is one SELECT: the measured groups, then the metrics, then the choice of rows. */
public final class CompiledQuestion {
    private final ResolvedQuestion resolved;

    CompiledQuestion(ResolvedQuestion resolved) {
        this.resolved = resolved;
    }

    /** The {@code by} columns, then the metrics. */
    public List<Heading> headings() {
        return List.copyOf(resolved.headings);
    }

    /** Where it probably does not say what was meant. It is answered as it is written. */
    public List<String> warnings() {
        return List.copyOf(resolved.warnings);
    }

    /** The facts and dimensions that it reads. */
    public Set<String> tables() {
        return MeasureQuery.tables(resolved);
    }

    /** Its columns are named by {@link Heading#column}. */
    public Sql sql(Dialect dialect) {
        Sql groups = Sql.name(Metrics.MEASURED);
        Sql rows = Sql.of("from (\n{measures}\n) {groups}{having}")
                .with("measures", new MeasureQuery(resolved, dialect).sql())
                .with("groups", groups)
                .with("having", MeasureQuery.where(resolved.having, dialect));
        if (resolved.top.isPresent()) {
            ResolvedQuestion.Top top = resolved.top.get();
            List<Sql> per = Lists.map(top.per(), dialect::render);
            rows = Sql.of("""
                    from (
                    select {groups}.*, row_number() over ({partition}order by {order}) as _rank
                    {rows}
                    ) {groups}
                    where {groups}._rank <= {n}""")
                    .with("groups", groups)
                    .with("partition", per.isEmpty() ? Sql.EMPTY : Sql.of("partition by {} ", Sql.list(per)))
                    .with("order", order(List.of(top.of()), dialect))
                    .with("rows", rows)
                    .with("n", top.n());
        }
        List<Sql> columns = new ArrayList<>();
        for (Heading heading : resolved.headings) {
            columns.add(
                    Sql.of("{} as {}", dialect.render(resolved.shown.get(columns.size())), Sql.name(heading.column())));
        }
        Sql order = resolved.groupings.isEmpty() ? Sql.EMPTY : Sql.of("\norder by {}", order(resolved.order, dialect));
        Optional<Sql> limit = resolved.question.limit().map(most -> Sql.of("\nlimit {}", Sql.number(most)));
        return Sql.of("select {columns}\n{rows}{order}{limit}")
                .with("columns", Sql.join(",\n       ", columns))
                .with("rows", rows)
                .with("order", order)
                .with("limit", limit.orElse(Sql.EMPTY));
    }

    /** The {@code by} columns break every tie, so each backend keeps the same rows. */
    private Sql order(List<ResolvedQuestion.Key> keys, Dialect dialect) {
        Map<Expression, Boolean> directions = new LinkedHashMap<>();
        keys.forEach(key -> directions.putIfAbsent(key.value(), key.descending()));
        resolved.groups().forEach(column -> directions.putIfAbsent(column, false));
        return Sql.list(
                Lists.map(directions.entrySet(), key -> dialect.sorted(dialect.render(key.getKey()), key.getValue())));
    }
}
