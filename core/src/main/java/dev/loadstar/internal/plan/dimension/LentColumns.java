package dev.loadstar.internal.plan.dimension;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.Published;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Tells whether a dimension's load changes a column that other tables' roles are looked up through. It compares the table
 * before and after, so it does not matter which step made the change.
 */
public record LentColumns(SqlContext context, Dimension.Minted dimension) {
    /** The columns of a dimension that a published table's keys depend on. */
    public static Set<String> usedBy(Published table, String dimension) {
        return table.seen()
                .getOrDefault(dimension, Published.LookupState.NONE)
                .revisions()
                .keySet();
    }

    public List<Step> watchedThrough(List<Step> load) {
        String table = dimension.tableName();
        Published before = context.published().get(table);
        if (before == null || before.stamp().revisions().isEmpty()) {
            return load;
        }
        List<String> columns = Lists.filter(
                dimension.table().columnNames(),
                column -> context.published().values().stream()
                        .anyMatch(other -> usedBy(other, table).contains(column)));
        if (columns.isEmpty()) {
            return Lists.concat(load, List.of(new Count.Revisions(columns, Optional.empty())));
        }
        DimensionSql shared = new DimensionSql(context, dimension);
        String old = context.workTable("lent");
        Sql copy = shared.sql("select {d_surrogate} as _key, {columns} from {dimension} d")
                .with("columns", Clauses.columns("d", columns));
        Sql changes = shared.sql("select {counts} from {old} o join {dimension} d on {d_surrogate} = o._key")
                .with(
                        "counts",
                        Lists.map(
                                columns,
                                column -> Sql.of(
                                        "count(case when {} then 1 end)", context.differ("d", "o", List.of(column)))))
                .with("old", Sql.table(old));
        return Lists.concat(
                context.createWork(old, copy, List.of(new Column("_key", Type.INTEGER))),
                load,
                List.of(new Count.Revisions(columns, Optional.of(changes)), context.dropWork(old)));
    }
}
