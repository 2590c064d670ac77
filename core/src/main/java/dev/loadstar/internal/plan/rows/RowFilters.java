package dev.loadstar.internal.plan.rows;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.Removal;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.function.IntFunction;

/** The tests that remove a row, in order. Nothing behind a filter is computed for a row that it removes. */
public final class RowFilters {
    private record Filter(Removal removal, Sql removes, Sql keeps, boolean mayFail) {}

    private final SqlContext context;
    private final List<Filter> filters;

    RowFilters(SqlContext context) {
        this(context, List.of());
    }

    private RowFilters(SqlContext context, List<Filter> filters) {
        this.context = context;
        this.filters = filters;
    }

    /** These filters, and then one more, whose condition is never NULL. */
    RowFilters then(Removal removal, Sql removes) {
        return then(new Filter(removal, removes, Sql.of("not ({})", removes), false));
    }

    RowFilters then(Formula rule) {
        Sql holds = context.render(rule.value());
        Sql fails = Sql.of("not coalesce({}, {})", holds, context.bool(false));
        return then(
                new Filter(new Removal.Filtered(rule.name()), fails, holds, Expressions.canFailWithin(rule.value())));
    }

    private RowFilters then(Filter filter) {
        return new RowFilters(context, Lists.concat(filters, List.of(filter)));
    }

    RowFilters without(Removal removal) {
        return new RowFilters(
                context, Lists.filter(filters, filter -> !filter.removal().equals(removal)));
    }

    /** Whether a row passes them all. */
    public Sql passed() {
        // Engines reorder AND as they like, which is fastest, and safe only if no rule can fail.
        return filters.stream().anyMatch(Filter::mayFail)
                ? context.dialect().unsplitFilter(ifPassed(context.bool(true)))
                : Clauses.all(Lists.map(filters, Filter::keeps));
    }

    /** An expression for a join or a filter, where the engine might otherwise compute it for a removed row. */
    Sql guard(Expression expression) {
        Sql value = context.render(expression);
        return Expressions.canFailWithin(expression) ? ifPassed(value) : value;
    }

    List<Sql> guard(List<Formula> formulas) {
        return Lists.map(formulas, formula -> guard(formula.value()));
    }

    private Sql ifPassed(Sql value) {
        return filters.isEmpty() ? value : Sql.of("(case {} else {} end)", branches(" ", i -> Sql.raw("null")), value);
    }

    /** The name of the rule that removes a row, or NULL. */
    Sql failedRule() {
        Sql none = context.literal(null, Type.TEXT);
        IntFunction<Sql> rule =
                i -> filters.get(i).removal() instanceof Removal.Filtered by ? context.text(by.rule()) : none;
        return filters.isEmpty() ? none : Sql.of("case {} end", branches(" ", rule));
    }

    /** Counts every removal in one scan. */
    List<Step> count(Sql from) {
        Sql counts = Sql.of("""
                select t.verdict, count(*)
                from (select case {branches} else 0 end as verdict from {from}) t
                where t.verdict <> 0 group by t.verdict""")
                .with("branches", branches("\n  ", i -> Sql.number(i + 1L)))
                .with("from", from);
        return filters.isEmpty() ? List.of() : List.of(new Count.Removals(counts, Lists.map(filters, Filter::removal)));
    }

    /** The branches of a CASE that gives a value by the place of the first filter that removes a row. */
    private Sql branches(String separator, IntFunction<Sql> value) {
        List<Sql> removes = Lists.map(filters, Filter::removes);
        return Sql.join(separator, Clauses.pairs("when {} then {}", removes, Lists.generate(filters.size(), value)));
    }
}
