package dev.loadstar.internal.plan;

import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.plan.dimension.DimensionSql;
import dev.loadstar.internal.plan.step.Step;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The tables that hold a dimension's keys. */
record Referrers(PlanBuilder plan, Dimension dimension) {
    boolean mayChange() {
        return plan.star.pointingAt(dimension.table()).stream().anyMatch(plan.scopes::mayChange);
    }

    /** Those that have rows when the dimension is loaded. A fact that is loaded whole is empty by then. */
    List<Table> withRows() {
        return plan.star.pointingAt(dimension.table()).stream()
                .filter(node -> !node.table().kind().isReloaded() || !plan.scopes.isWhole(node))
                .map(Node::table)
                .toList();
    }

    /** The dimension's load, with other dimensions pointed away from the members that it deletes, or that are gone. */
    List<Step> keptValidThrough(List<Step> load) {
        List<Step> steps = new ArrayList<>(
                plan.schema.creates(dimension.tableName()) ? pointAway(key -> Sql.raw("1 = 1")) : List.of());
        for (Step step : load) {
            if (step instanceof Write.Delete delete) {
                delete.condition().map(this::pointAwayFrom).ifPresent(steps::addAll);
            }
            steps.add(step);
        }
        return steps;
    }

    /** Points other dimensions' rows away from the members that meet a condition. */
    List<Step> pointAwayFrom(Sql members) {
        return pointAway(key -> Sql.of("{role} in (select {key} from {dimension} where {members})")
                .with("role", Sql.name(key.column()))
                .with("key", Sql.name(key.key()))
                .with("dimension", dimension.table())
                .with("members", members));
    }

    /** Those dimensions load next, and find their members again. Facts need none of this, since they are emptied first. */
    private List<Step> pointAway(Function<Table.ForeignKey, Sql> affected) {
        List<Step> steps = new ArrayList<>();
        for (Dimension child : plan.star.all(Dimension.class)) {
            for (Table.ForeignKey key : child.table().references()) {
                if (key.table().equals(dimension.tableName())) {
                    steps.add(DimensionSql.pointAtUnknown(child.table(), key, affected.apply(key)));
                }
            }
        }
        return steps;
    }
}
