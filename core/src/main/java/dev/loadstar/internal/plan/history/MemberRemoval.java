package dev.loadstar.internal.plan.history;

import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.plan.delta.Keys;
import dev.loadstar.internal.plan.delta.StaleRows;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.dimension.KeptKeys;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Takes rows out of a dimension. The rows that pointed at them are looked up again in the same build.
 *
 * @param referrers the dimensions that point at it, and the facts that do and still have rows
 */
public record MemberRemoval(SqlContext context, Dimension.Minted dimension, List<Table> referrers) {
    public static final List<Column> KEY = List.of(new Column("_key", Type.INTEGER));

    /** Deletes the members whose surrogate keys are in the work table {@code removed}, in the column {@link #KEY}. */
    public Step of(String removed) {
        KeptKeys kept = new KeptKeys(context, dimension);
        Table table = dimension.table();
        Sql keys = Sql.of("select g._key from {} g", Sql.table(removed));
        List<Step> steps = new ArrayList<>(List.of(kept.keep(removed)));
        for (Table referrer : referrers) {
            if (referrer.kind().isReloaded()) {
                steps.add(Step.later(loading -> deleteRowsOf(referrer, keys, loading)));
            } else {
                referrer.references().stream()
                        .filter(role -> role.table().equals(table.name()))
                        .forEach(role -> steps.addAll(kept.release(referrer, role, removed)));
            }
        }
        if (dimension.tracking().history().isPresent()) {
            steps.add(Observations.forget(context, table.name(), Sql.of("version in ({})", keys)));
        }
        steps.add(Write.delete(table, Sql.of("{} in ({})", Sql.name(dimension.keyColumn()), keys)));
        steps.add(Count.Counter.SHIFTED.of(Clauses.countOf(keys)));
        return Step.ifAny(Clauses.countOf(keys), steps);
    }

    private void deleteRowsOf(Table fact, Sql removed, Loading loading) {
        WorkTables tables = new WorkTables(loading.workspace());
        Reference key = tables.column("key", Type.INTEGER);
        Keys keys = Keys.of(
                tables,
                WorkTables.given(Sql.of("({})", removed), Map.of(KEY.get(0).name(), key)),
                List.of(key));
        StoredTable stored =
                StoredTable.unchanged(fact, loading.state(fact.name()).rows());
        fact.references().stream()
                .filter(role -> role.table().equals(dimension.tableName()))
                .forEach(role ->
                        StaleRows.with(stored, keys, List.of(role.column())).delete(loading));
    }
}
