package dev.loadstar.internal.metric;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.metric.Heading;
import dev.loadstar.spi.backend.Dialect;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A question that can be answered. It is one SELECT: the measured groups, then the metrics, then the choice of rows. */
public final class CompiledQuestion {
    private final ResolvedQuestion inquiry;

    CompiledQuestion(ResolvedQuestion inquiry) {
        this.inquiry = inquiry;
    }

    /** The {@code by} columns, then the metrics. */
    public List<Heading> headings() {
        return List.copyOf(inquiry.headings);
    }

    /** What it says but hardly means. It is answered as it is written. */
    public List<String> warnings() {
        return List.copyOf(inquiry.warnings);
    }

    /** The facts and dimensions that it reads. */
    public Set<String> tables() {
        return MeasureQuery.tables(inquiry);
    }

    /** Its columns are named by {@link Heading#column}. */
    public Sql sql(Dialect dialect) {
        Sql rows = Sql.of(
                "from (\n{}\n) {}{}",
                new MeasureQuery(inquiry, dialect).sql(),
                Sql.name(Metrics.MEASURED),
                MeasureQuery.where(inquiry.having, dialect));
        if (inquiry.top.isPresent()) {
            ResolvedQuestion.Top top = inquiry.top.get();
            Sql partition = top.per().isEmpty()
                    ? Sql.EMPTY
                    : Sql.of(
                            "partition by {} ",
                            Sql.list(top.per().stream().map(dialect::render).toList()));
            Sql relation = Sql.name(Metrics.MEASURED);
            rows = Sql.of(
                    "from (\nselect {}.*, row_number() over ({}order by {}) as _rank\n{}\n) {}\nwhere {}._rank <= {}",
                    relation,
                    partition,
                    order(List.of(top.of()), dialect),
                    rows,
                    relation,
                    relation,
                    Sql.number(top.n()));
        }
        List<Sql> columns = IntStream.range(0, inquiry.shown.size())
                .mapToObj(i -> Sql.of(
                        "{} as {}",
                        dialect.render(inquiry.shown.get(i)),
                        Sql.name(inquiry.headings.get(i).column())))
                .toList();
        return Sql.of(
                "select {}\n{}{}{}",
                Sql.join(",\n       ", columns),
                rows,
                inquiry.groupings.isEmpty() ? Sql.EMPTY : Sql.of("\norder by {}", order(inquiry.order, dialect)),
                inquiry.question
                        .limit()
                        .map(most -> Sql.of("\nlimit {}", Sql.number(most)))
                        .orElse(Sql.EMPTY));
    }

    /** The {@code by} columns break every tie, so each backend keeps the same rows. */
    private Sql order(List<ResolvedQuestion.Key> keys, Dialect dialect) {
        Map<Expression, Boolean> directions = new LinkedHashMap<>();
        keys.forEach(key -> directions.putIfAbsent(key.value(), key.descending()));
        inquiry.groups().forEach(column -> directions.putIfAbsent(column, false));
        return Sql.list(directions.entrySet().stream()
                .map(key -> dialect.sorted(dialect.render(key.getKey()), key.getValue()))
                .toList());
    }
}
