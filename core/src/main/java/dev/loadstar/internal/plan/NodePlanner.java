package dev.loadstar.internal.plan;

import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Edge;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Hierarchy;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.plan.scope.Delta;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.Published.Basis;

/** Plans one node. Each kind of node has one of these, and {@link #of} is the list of them. */
interface NodePlanner {
    static NodePlanner of(Node node) {
        return switch (node.table().kind()) {
            case STAGING -> new SourcePlanner((Staging) node);
            case DIMENSION ->
                node instanceof Dimension.Minted minted
                        ? new DimensionPlanner(minted)
                        : new GeneratedPlanner((Dimension) node);
            case FACT, BRIDGE ->
                node instanceof Hierarchy hierarchy ? new HierarchyPlanner(hierarchy) : new FactPlanner((Fact) node);
            case MART -> throw new IllegalArgumentException("marts are added to the finished plan, by DerivedPlanner");
        };
    }

    Node node();

    /** What its table would be made from now. */
    Basis basis(DefinitionFingerprints fingerprints);

    /** What its load hands to a reader, along one of the reader's edges. */
    default Delta delta(Scopes scopes, Published reader, Edge edge) {
        return scopes.mayChange(node()) ? new Delta.Everything("may change") : Delta.NOTHING;
    }

    /** Whether an earlier release may have left rows in its table that have to go, although nothing has changed. */
    default boolean needsRepair(Published before) {
        return false;
    }

    /** Adds its refusals, its load and its checks. */
    void plan(PlanBuilder plan);
}
