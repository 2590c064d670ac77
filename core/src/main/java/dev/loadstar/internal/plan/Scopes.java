package dev.loadstar.internal.plan;

import dev.loadstar.internal.graph.Edge;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.internal.plan.dimension.KeptKeys;
import dev.loadstar.internal.plan.history.Redating;
import dev.loadstar.internal.plan.schema.SchemaDiff;
import dev.loadstar.internal.plan.scope.Delta;
import dev.loadstar.internal.plan.scope.LoadScope;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.State;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** How much of each table a build loads: each node's scope follows from the deltas that come along its edges. */
final class Scopes {
    private final State state;
    private final Request request;
    private final SchemaDiff schema;
    private final SqlContext sql;
    private final Map<String, NodePlanner> planners = new LinkedHashMap<>();
    private final Map<String, LoadScope> scopes = new HashMap<>();
    private final Set<String> followingMembers = new HashSet<>();
    private boolean anyPending;

    Scopes(Star star, State state, Request request, SchemaDiff schema) {
        this.state = state;
        this.request = request;
        this.schema = schema;
        star.withoutMarts().forEach(node -> planners.put(node.tableName(), NodePlanner.of(node)));
        sql = request.sqlContext(state);
        // Staging is up to date before anything is planned.
        star.sources().forEach(source -> scopes.put(source.tableName(), LoadScope.SKIP));
        // Twice, since a table that only catches up with its dimensions may infer members for others.
        for (int pass = 0; pass < 2; pass++) {
            anyPending = !followingMembers.isEmpty()
                    || !star.withoutMarts().stream().map(this::of).allMatch(LoadScope.SKIP::equals);
            star.withoutMarts().stream()
                    .filter(this::isReachedByMembers)
                    .forEachOrdered(node -> followingMembers.add(node.tableName()));
        }
    }

    State state() {
        return state;
    }

    LoadScope of(Node node) {
        if (!scopes.containsKey(node.tableName())) {
            scopes.put(node.tableName(), scope(planner(node.tableName())));
        }
        return Objects.requireNonNull(scopes.get(node.tableName()));
    }

    boolean isWhole(Node node) {
        return of(node).equals(LoadScope.ALL);
    }

    /** Whether it has to be loaded whole if its dimensions turn out to have changed, once they are loaded. */
    boolean followsMembers(Node node) {
        return followingMembers.contains(node.tableName());
    }

    boolean mayChange(Node node) {
        return !of(node).equals(LoadScope.SKIP) || followsMembers(node) || needsRepair(node);
    }

    /** Whether any table is loaded, and so may infer members. */
    boolean anyPending() {
        return anyPending;
    }

    /** A whole load repairs a table anyway. */
    boolean needsRepair(Node node) {
        return !isWhole(node)
                && state.publishedOf(node.tableName())
                        .filter(planner(node.tableName())::needsRepair)
                        .isPresent();
    }

    boolean isReshaped(Node node) {
        return schema.changes().stream()
                .anyMatch(change -> change.table().name().equals(node.tableName()));
    }

    /** Whether its published rows are not all there: it is new, or was dropped or changed by hand. */
    boolean lacksRows(Node node) {
        return request.altered().contains(node.tableName()) || schema.creates(node.tableName());
    }

    private LoadScope scope(NodePlanner planner) {
        Node node = planner.node();
        String definition = planner.basis(new DefinitionFingerprints(state)).definition();
        Optional<Published> before = state.publishedOf(node.tableName())
                .filter(old -> old.basis().definition().equals(definition));
        if (before.isEmpty()
                || request.rebuild()
                || isReshaped(node)
                || lacksRows(node)
                || Redating.isDue(before, request)) {
            return LoadScope.ALL;
        }
        LoadScope scope = LoadScope.SKIP;
        for (Edge edge : node.edges()) {
            Delta delta = planner(edge.table()).delta(this, before.get(), edge);
            if (delta instanceof Delta.Batches batches
                    && edge.kind() == Edge.Kind.READS
                    && scope.equals(LoadScope.SKIP)
                    && !infersForItsOwnOrphans(node)) {
                scope = planner.scope(batches, sql);
            } else if (delta instanceof Delta.Batches || delta instanceof Delta.Everything) {
                return LoadScope.ALL;
            }
        }
        return scope;
    }

    /** If one role infers a member that another role of the same table waits for, new rows can change old ones. */
    private static boolean infersForItsOwnOrphans(Node node) {
        return node.lookups().stream()
                .anyMatch(role -> (role.missing() == Missing.UNKNOWN || role.missing() == Missing.REJECT)
                        && node.edges()
                                .contains(new Edge(
                                        Edge.Kind.INFERS, role.dimension().tableName())));
    }

    /** Keys never move, so a dimension's load reaches a table only through its orphans, versions, members that go, and columns that roles use. */
    private boolean isReachedByMembers(Node node) {
        Optional<Published> before = state.publishedOf(node.tableName()).filter(any -> !isWhole(node));
        return before.isPresent()
                && node.lookups().stream()
                        .filter(role -> before.get().orphans() > 0
                                || role.at().isPresent()
                                || !role.lent().isEmpty()
                                || KeptKeys.mayExist(role.dimension(), state.published()))
                        .map(role ->
                                new Edge(Edge.Kind.LOOKS_UP, role.dimension().tableName()))
                        .anyMatch(edge -> planner(edge.table())
                                .delta(this, before.get(), edge)
                                .equals(Delta.MEMBERS));
    }

    private NodePlanner planner(String table) {
        return Objects.requireNonNull(planners.get(table));
    }
}
