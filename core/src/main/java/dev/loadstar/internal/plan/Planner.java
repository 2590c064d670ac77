package dev.loadstar.internal.plan;

import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.LoadOrder;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.plan.history.HistoryChange;
import dev.loadstar.internal.plan.schema.SchemaDiff;
import dev.loadstar.internal.plan.step.Plan;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;

/** Decides what a build has to do. It is a pure function of the graph and the warehouse's state. */
public final class Planner {
    private Planner() {}

    /**
     * The refusals that need no row. A build asks for them before it stages, since a snapshot that is staged stays.
     *
     * @return the changes of schema, none of which is refused
     */
    public static SchemaDiff refuseEarly(Star star, State state, Request request) {
        SchemaDiff schema = SchemaDiff.of(star, state, request.rebuild(), request.allowLoss());
        star.all(Dimension.Minted.class)
                .forEach(dimension -> HistoryChange.of(
                                dimension, new DefinitionFingerprints(state).of(dimension), star, state)
                        .check(request));
        return schema;
    }

    public static Plan plan(Star star, State state, Request request) {
        SchemaDiff schema = refuseEarly(star, state, request);
        PlanBuilder plan = new PlanBuilder(star, state, request, schema);
        for (LoadOrder.Turn turn : LoadOrder.of(new Star(star.name(), star.withoutMarts(), star.renames()))) {
            new InferencePlanner(plan, turn).inferAhead();
            NodePlanner.of(turn.node()).plan(plan);
        }
        schema.retired().stream()
                .filter(table -> table.kind() == Table.Kind.DIMENSION)
                .forEach(table -> DimensionPlanner.retire(plan, table.name()));
        return plan.build();
    }
}
