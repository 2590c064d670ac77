package dev.loadstar.internal.plan.dimension;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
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
public record ClockSteps(SqlContext context, Dimension.Clock clock) {
    public List<Step> create() {
        int ticks = clock.byMinute() ? 24 * 60 : 24;
        List<String> formulas = clock.byMinute()
                ? List.of("div(n, 60) * 100 + n % 60", "div(n, 60)", "n % 60")
                : List.of("n", "n", "0");
        Map<String, Expression> tick = Map.of("n", new Expression.Reference("numbers", "n", Type.INTEGER));
        List<Sql> values = Lists.map(formulas, text -> context.render(Snippet.compile(text, tick)));
        DimensionSql shared = new DimensionSql(context, clock);
        Sql missing = shared.sql("""
                select {values}
                from ({numbers}) numbers left join {dimension} d on {d_surrogate} = {key}
                where numbers.n < {ticks} and {d_surrogate} is null""")
                .with("values", values)
                .with("numbers", Clauses.numbers(context.dialect(), ticks))
                .with("key", values.get(0))
                .with("ticks", ticks);
        return Lists.concat(
                List.of(Step.run(shared.unknownMember()), new Write.Append(clock.table(), missing)),
                context.analyze(clock.tableName()));
    }
}
