package dev.loadstar.internal.plan.check;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Check;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.step.Assert;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The steps of the checks that the model gives one table.
 *
 * @param from the rows that they see
 */
public record DeclaredChecks(Request request, SqlContext context, Table table, Sql from) {
    /** All but the queries. A warning is repeated by every build; a check that passed is not rerun on the same rows. */
    public List<Step> steps(List<Check> checks, boolean changed) {
        return checks.stream()
                .filter(check -> !(check.form() instanceof Check.Query))
                .filter(check -> changed || check.warns() || check.expires())
                .map(check -> check.form() instanceof Check.Condition condition
                        ? new ConditionCheck(context, table, check, condition.formula()).over(from)
                        : new Assert.ModelCheck(table, check, query(check.form()), request.now()))
                .toList();
    }

    /** The checks that are queries. They may read any table, so they come after all loads, in every build. */
    public static List<Step> queries(Star star, Request request) {
        List<Step> steps = new ArrayList<>();
        for (Node node : star.nodes()) {
            for (Check check : node.checks()) {
                if (check.form() instanceof Check.Query query) {
                    Sql text = Sql.raw(query.text().on(request.backend()).orElseThrow());
                    steps.add(new Assert.ModelCheck(node.table(), check, Optional.of(text), request.now()));
                }
            }
        }
        return steps;
    }

    private Optional<Sql> query(Check.Form form) {
        Sql unknown = Sql.number(Dimension.UNKNOWN);
        if (form instanceof Check.MaxUnknown limit) {
            List<Sql> counts =
                    Lists.map(limit.roles(), role -> Sql.of("count(case when {} = {} then 1 end)", key(role), unknown));
            return Optional.of(Sql.of("select count(*), {} from {}", Sql.list(counts), from));
        }
        if (form instanceof Check.NoGaps gaps) {
            return Optional.of(Sql.of("select distinct {key} from {rows} where {key} <> {unknown} order by 1")
                    .with("key", key(gaps.role()))
                    .with("rows", from)
                    .with("unknown", unknown));
        }
        if (form instanceof Check.Fresh fresh) {
            Expression newest = Snippet.compile("max(moment)", Map.of("moment", fresh.value()));
            return Optional.of(Sql.of("select {} from {}", context.render(newest), from));
        }
        return Optional.empty();
    }

    private static Sql key(String role) {
        return Sql.column(Input.RELATION, role + "_key");
    }
}
