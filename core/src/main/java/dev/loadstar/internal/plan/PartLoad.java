package dev.loadstar.internal.plan;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.base.text.Counts;
import dev.loadstar.internal.base.text.Names;
import dev.loadstar.internal.graph.Fact;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.graph.PipelineNode;
import dev.loadstar.internal.plan.delta.TooWide;
import dev.loadstar.internal.plan.reach.Reach;
import dev.loadstar.internal.plan.rows.Lookups;
import dev.loadstar.internal.plan.scope.Delta;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.scope.LoadScope;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.Published;
import dev.loadstar.internal.state.StagedBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * The load of a table that need not be loaded whole. What its sources' changes reach is found when its turn has come, with
 * what its dimensions' loads have changed by then.
 */
record PartLoad(PlanBuilder plan, SqlContext sql, PipelineNode node) {
    /** A stand-in for the rows that are reached, for the steps that {@code loadstar plan} shows. */
    InputRows preview() {
        List<Sql> partners =
                Lists.generate(node.pipeline().joins().size(), i -> Sql.table(sql.workTable("partners" + (i + 1))));
        return plan.input(node).only(new InputRows.Part(Sql.table(sql.workTable("reached")), partners, 0, true, false));
    }

    /** What {@code loadstar plan} says of a table's load, before its SQL. */
    static List<String> words(PlanBuilder plan, Node node) {
        if (plan.scopes.of(node) instanceof LoadScope.All all) {
            return List.of("redoes all of its rows, since " + all.because());
        }
        List<String> causes = new ArrayList<>();
        changes(plan, node).forEach((table, batches) -> causes.add(describe(table, batches, isTransform(node, table))));
        if (plan.scopes.followsMembers(node)) {
            causes.add("the members of " + String.join(" or ", Lookups.minted(node.lookups()))
                    + " that come, go or get other versions");
        }
        return Lists.concat(
                List.of("redoes only the " + unit(node) + " that these reach, unless they are most of its rows:"),
                Lists.map(causes, cause -> "  - " + cause));
    }

    private static String unit(Node node) {
        return node instanceof Fact fact ? fact.grouping().isPresent() ? "groups" : "rows" : "members";
    }

    private static boolean isTransform(Node node, String table) {
        return node instanceof PipelineNode piped
                && piped.pipeline().sources().stream()
                        .anyMatch(source -> source.tableName().equals(table)
                                && source.transform().isPresent());
    }

    private static String describe(String table, Delta.Batches batches, boolean isTransform) {
        if (isTransform) {
            return table + ": the rows that now differ";
        }
        List<String> changes = new ArrayList<>();
        if (!batches.added().isEmpty()) {
            changes.add("what is new in "
                    + Names.firstOf(
                            batches.added().stream()
                                    .map(StagedBatch::name)
                                    .distinct()
                                    .toList(),
                            3));
        }
        if (batches.removedRows() > 0) {
            changes.add(Counts.of(batches.removedRows(), "row") + " replaced or gone");
        }
        return table + ": " + String.join(", and ", changes);
    }

    private static Map<String, Delta.Batches> changes(PlanBuilder plan, Node node) {
        return plan.scopes.of(node) instanceof LoadScope.Part part ? part.changes() : Map.of();
    }

    /**
     * Finds the reach, and runs one of three loads.
     *
     * @param part works out the part from the reach, without changing a table, and gives what loads it
     */
    void run(Loading loading, Runnable nothing, Function<Reach, Runnable> part, Runnable whole) {
        Published before = plan.state.publishedOf(node.tableName()).orElseThrow();
        List<String> moved = Lists.filter(
                Lookups.minted(node.lookups()),
                dimension -> plan.scopes.followsMembers(node)
                        && before.isBehind(dimension, loading.state(dimension).stamp()));
        if (moved.isEmpty() && changes(plan, node).isEmpty()) {
            nothing.run();
            return;
        }
        Map<String, Delta.Batches> sources = new HashMap<>(changes(plan, node));
        node.pipeline()
                .sources()
                .forEach(source -> sources.putIfAbsent(
                        source.tableName(), Delta.Batches.none(plan.state.batchesOf(source.name()))));
        boolean canTell = Scopes.obstacle(node).isEmpty()
                && moved.stream().allMatch(dimension -> canFollow(before, dimension, loading));
        Optional<Runnable> some = !canTell
                ? Optional.empty()
                : TooWide.unless(() -> {
                    Reach reach = new Reach(node, sql, loading, new Reach.Causes(before, sources, moved));
                    return reach.isEmpty() ? nothing : part.apply(reach);
                });
        some.orElse(whole).run();
    }

    /**
     * Only this build's changes of a dimension are known. And a member that goes or returns changes the dimensions that point
     * at it before they are loaded.
     */
    private boolean canFollow(Published before, String dimension, Loading loading) {
        return plan.state
                        .publishedOf(dimension)
                        .filter(start -> !before.isBehind(dimension, start.stamp()))
                        .isPresent()
                && (node instanceof Fact
                        || Maps.get(before.seen(), dimension).shifts()
                                == loading.state(dimension).stamp().shifts());
    }
}
