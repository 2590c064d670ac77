package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.graph.Edge;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.graph.PipelineNode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.graph.Star;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.internal.plan.dimension.KeptKeys;
import dev.loadstar.internal.plan.history.Redating;
import dev.loadstar.internal.plan.schema.SchemaDiff;
import dev.loadstar.internal.plan.scope.Delta;
import dev.loadstar.internal.plan.scope.LoadScope;
import dev.loadstar.internal.plan.step.Request;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.State;
import dev.loadstar.sql.Table;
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

    private final Map<String, NodePlanner> planners = new LinkedHashMap<>();
    private final Map<String, LoadScope> scopes = new HashMap<>();
    private final Set<String> followingMembers = new HashSet<>();
    private boolean anyPending;

    Scopes(Star star, State state, Request request, SchemaDiff schema) {
        this.state = state;
        this.request = request;
        this.schema = schema;
        star.withoutMarts().forEach(node -> planners.put(node.tableName(), NodePlanner.of(node)));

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

    Request request() {
        return request;
    }

    LoadScope of(Node node) {
        if (!scopes.containsKey(node.tableName())) {
            scopes.put(node.tableName(), scope(node));
        }
        return Objects.requireNonNull(scopes.get(node.tableName()));
    }

    boolean isWhole(Node node) {
        return of(node) instanceof LoadScope.All;
    }

    /** Whether the loads of its dimensions may reach it, which is known only once they are done. */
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

    /** Why it has to start over, whatever its inputs have done, if it has to. */
    Optional<String> restart(Node node) {
        Optional<Published> before = state.publishedOf(node.tableName());
        String definition = planner(node.tableName())
                .basis(new DefinitionFingerprints(state))
                .definition();
        if (before.isEmpty() || schema.creates(node.tableName())) {
            return Optional.of(before.isEmpty() ? "it is new" : "it was dropped");
        }
        if (request.rebuild()) {
            return Optional.of("--rebuild asks for that");
        }
        if (!before.get().basis().definition().equals(definition) || isReshaped(node)) {
            return Optional.of(isReshaped(node) ? "its columns change" : "its definition has changed");
        }
        if (lacksRows(node)) {
            return Optional.of("its rows were changed by hand");
        }
        return Redating.isDue(before, request) ? Optional.of("its history is dated in the future") : Optional.empty();
    }

    private LoadScope scope(Node node) {
        Optional<String> restart = restart(node);
        if (restart.isPresent()) {
            return new LoadScope.All(restart.get());
        }
        Published before = state.publishedOf(node.tableName()).orElseThrow();
        Map<String, Delta.Batches> changes = new LinkedHashMap<>();
        for (Edge edge : node.edges()) {
            Delta delta = planner(edge.table()).delta(this, before, edge);
            if (delta instanceof Delta.Everything everything) {
                return new LoadScope.All(edge.table() + " " + everything.cause());
            }
            if (delta instanceof Delta.Batches batches) {
                changes.put(edge.table(), batches);
            }
        }
        return changes.isEmpty()
                ? LoadScope.SKIP
                : obstacle((PipelineNode) node)
                        .<LoadScope>map(LoadScope.All::new)
                        .orElse(new LoadScope.Part(changes));
    }

    /** What keeps any change from being confined to some of its rows. */
    static Optional<String> obstacle(PipelineNode node) {
        if (!(node.pipeline().input() instanceof Staging source)) {
            return Optional.of("its rows are listed in the model");
        }
        Map<String, Staging> sources = Maps.concat(
                Map.of(Input.RELATION, source),
                Maps.mapValues(Maps.<String, Join>by(node.pipeline().joins(), Join::relation), Join::source));
        boolean readsPlace = Rels.used(Lists.map(node.rowFormulas(), Formula::value)).stream()
                .anyMatch(column -> column.column().equals(Table.ROW.name())
                        && sources.containsKey(column.relation())
                        && Maps.get(sources, column.relation()).transform().isPresent());
        if (readsPlace) {
            return Optional.of("it reads the _row of a transform, which one new row can change for all");
        }
        return infersForItsOwnOrphans(node)
                ? Optional.of("one of its roles infers members that another may be waiting for")
                : Optional.empty();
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
