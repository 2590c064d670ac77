package dev.loadstar.internal.plan.bridge;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Snippet;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.model.FactModel;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Scales a bridge's weights, so that those of each member of its first dimension sum to 1.  */
public record Weights(SqlContext context, Fact bridge) {

    public Step step() {
        String member = bridge.lookups().get(0).role();
        return new Step.Later(
                List.of("scales the weights of each " + member + " whose pairs have changed"), List::of, this::scale);
    }

    private void scale(Loading loading) {
        Table table = bridge.table();
        Optional<TableChange> change = loading.changeOf(table.name());
        if (change.filter(TableChange::isEmpty).isPresent()) {
            return;
        }
        WorkTables tables = new WorkTables(loading.workspace());
        Column member = bridge.lookups().get(0).column();
        Sql key = Sql.column("t", member.name());
        Sql rows = Sql.of("{} t", Sql.table(table.name()));
        Optional<String> touched = change.map(part -> tables.create(
                Sql.of(
                        "select distinct {} as _key from {} t",
                        key,
                        TableChange.united(table, Lists.concat(part.added(), part.removed()))),
                Amendment.KEY));
        if (touched.isPresent()) {
            StoredTable.unchanged(table, loading.state(table.name()).rows())
                    .index(loading.workspace(), List.of(member));
            rows = Sql.of("{keys} k join {rows} on {key} = k._key")
                    .with("keys", Sql.table(touched.get()))
                    .with("rows", rows)
                    .with("key", key);
        }
        Type given = table.column(FactModel.GIVEN_WEIGHT).type();
        Expression sum = Snippet.compile(
                "cast(sum(w) as double)", Map.of("w", new Reference("t", FactModel.GIVEN_WEIGHT, given)));
        String totals = tables.create(
                Sql.of("select {key} as _key, {sum} as _total, count(*) as _pairs from {rows} group by 1")
                        .with("key", key)
                        .with("sum", context.stored(sum))
                        .with("rows", rows),
                Amendment.KEY);
        Expression share = Fact.share(
                new Reference("d", FactModel.GIVEN_WEIGHT, given),
                new Reference("w", "_total", Type.DOUBLE),
                new Reference("w", "_pairs", Type.INTEGER));
        Amendment amendment = new Amendment(loading, table, member.name(), totals);
        amendment.around(
                Sql.of("{} is not null", Sql.column("t", FactModel.WEIGHT)),
                () -> amendment.update(totals, Map.of(FactModel.WEIGHT, context.render(share)), Clauses.ALWAYS));
    }
}
