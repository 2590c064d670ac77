package dev.loadstar.internal.plan.reach;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.plan.check.TableSize;
import dev.loadstar.internal.plan.delta.Keys;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.dimension.NearMisses;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.Sizes;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Ends the build for a dimension of which only a part has changed, once the facts have inferred their members and let go of
 * the versions that were left over.
 *
 * @param facts those that point at it
 */
public record DimensionEnd(SqlContext context, Dimension.Minted dimension, List<Table> facts) {
    /** Takes what its own load has changed. */
    public void run(Loading loading, TableChange loaded) {
        String table = dimension.tableName();
        WorkTables tables = new WorkTables(loading.workspace());
        DimensionSql shared = new DimensionSql(context, dimension);
        List<Sql> added = new ArrayList<>(loaded.added());
        if (dimension.tracking().history().isPresent() && !added.isEmpty()) {
            deleteClosed(loading, tables, added.get(0));
            added.set(0, Sql.of("(select * from {} d where d.valid_from < d.valid_to)", added.get(0)));
        }
        Sql isInferred =
                Sql.of("({} > {} and t.is_inferred)", shared.surrogate("t"), Sql.number(context.highestKey(dimension)));
        long inferred = 0;
        if (dimension.tracking().infers()) {
            for (Sql piece : loading.workspace().pieces(table)) {
                added.add(Sql.of("(select * from {} t where {})", piece, isInferred));
                inferred +=
                        loading.workspace().number(Sql.of("select count(*) from {} t", added.get(added.size() - 1)));
            }
        }
        Optional<Sql> isAdded = loaded.isAdded()
                .map(own -> dimension.tracking().infers() ? Sql.of("({} or {})", own, isInferred) : own);
        TableChange change = new TableChange(added, loaded.removed(), loaded.size() + inferred, isAdded);
        loading.record(table, Optional.of(change));
        loading.run(List.of(new TableSize(context, dimension.table(), dimension.lookups()).after(change)));
        if (inferred > 0 || Sizes.isSmall(loading.state(table).rows())) {
            loading.run(new NearMisses(context, dimension).warnOfInferred());
        }
    }

    private void deleteClosed(Loading loading, WorkTables tables, Sql versions) {
        Sql closed = Sql.of("(select * from {} d where d.valid_from = d.valid_to)", versions);
        if (loading.workspace().number(Sql.of("select count(*) from {} t", closed)) == 0) {
            return;
        }
        // An engine that proves references looks for each in the facts.
        for (Table fact : loading.workspace().capabilities().provesReferences() ? facts : List.<Table>of()) {
            fact.references().stream()
                    .filter(role -> role.table().equals(dimension.tableName()))
                    .forEach(role -> StoredTable.unchanged(
                                    fact, loading.state(fact.name()).rows())
                            .index(loading.workspace(), List.of(fact.column(role.column()))));
        }
        Reference key = new Reference("t", dimension.keyColumn(), Type.INTEGER);
        Keys keys = Keys.of(tables, WorkTables.given(closed, WorkTables.named(List.of(key))), List.of(key));
        loading.run(Lists.map(keys.conditions(), isClosed -> Write.delete(dimension.table(), isClosed)));
    }
}
