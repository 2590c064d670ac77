package dev.loadstar.internal.plan.load;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.history.MemberRemoval;
import dev.loadstar.internal.plan.rows.Lenient;
import dev.loadstar.internal.plan.rows.Lookups;
import dev.loadstar.internal.plan.rows.RowPipeline;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.sql.Sql;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The natural keys that a dimension's source has, and of which no row loads. They are no members, as in a fresh build. */
record DroppedKeys(SqlContext context, Dimension.Minted dimension, RowPipeline rows, Lookups lookups) {
    /** Removes their members, if it is given how. An inferred member stays, since a fresh build would infer it too. */
    List<Step> steps(Optional<MemberRemoval> removal) {
        Optional<Map<String, Sql>> key = Lenient.key(context, dimension);
        if (key.isEmpty() || removal.isEmpty()) {
            return List.of();
        }
        DimensionSql shared = new DimensionSql(context, dimension);
        String dropped = context.workTable("dropped");
        String going = context.workTable("going");
        Sql keys = Sql.of("""
                select {key}
                from (select {values}, {loads} as _loads
                      from {rows}
                      where {reaches_rules}) t
                group by {key} having max(t._loads) = 0""")
                .with("key", shared.naturalKey("t"))
                .with("values", Clauses.aliased(key.get()))
                .with("loads", lookups.escapesRejection())
                .with("rows", lookups.everyRow())
                .with("reaches_rules", rows.reachesRules());
        Sql members = shared.sql(
                        "select {d_surrogate} as _key from {dropped} t join {dimension} d on {is_member}{real}")
                .with("dropped", Sql.table(dropped))
                .with("is_member", shared.isMemberFor("t"))
                .with("real", Clauses.onlyIf(dimension.tracking().infers(), " where not d.is_inferred"));
        return Lists.concat(
                context.createWork(dropped, keys, dimension.naturalKey()),
                context.createWork(going, members, MemberRemoval.KEY),
                List.of(removal.get().of(going), context.dropWork(going), context.dropWork(dropped)));
    }
}
