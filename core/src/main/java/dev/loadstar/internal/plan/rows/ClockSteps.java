package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;

/** Fills a clock. */
public record ClockSteps(SqlContext writer, Dimension.Clock clock) {
    public List<Step> create() {
        int ticks = clock.byMinute() ? 24 * 60 : 24;
        List<String> formulas = clock.byMinute()
                ? List.of("div(n, 60) * 100 + n % 60", "div(n, 60)", "n % 60")
                : List.of("n", "n", "0");
        List<Sql> values = formulas.stream()
                .map(text ->
                        writer.render(Snippet.compile(text, Map.of("n", new Reference("numbers", "n", Type.INTEGER)))))
                .toList();
        Sql key = Sql.column("d", clock.keyColumn());
        Sql missing = Sql.of(
                "select {}\nfrom ({}) numbers left join {} d on {} = {}\nwhere numbers.n < {} and {} is null",
                Sql.list(values),
                Clauses.numbers(writer.dialect(), ticks),
                Sql.table(clock.table().name()),
                key,
                values.get(0),
                Sql.number(ticks),
                key);
        return Lists.concat(
                List.of(new DimensionSql(writer, clock).unknownMember(), new Write.Append(clock.table(), missing)),
                writer.analyze(clock.table().name()));
    }
}
