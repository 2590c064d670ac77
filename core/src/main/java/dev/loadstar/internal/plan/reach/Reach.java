package dev.loadstar.internal.plan.reach;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Leniency;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.IncrementalMode;
import dev.loadstar.internal.graph.Lookup;
import dev.loadstar.internal.graph.Node;
import dev.loadstar.internal.graph.PipelineNode;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.internal.plan.delta.Inputs;
import dev.loadstar.internal.plan.delta.Keys;
import dev.loadstar.internal.plan.delta.StagedChanges;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.TooWide;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.scope.Delta;
import dev.loadstar.internal.plan.scope.InputRows;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.state.Published;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The rows of a table's input that this build's changes reach: those that are new, those whose partner or member is
 * another now, and those that share a key with any of these or with a row that has gone. Finding them changes no table.
 */
public final class Reach {
    private final PipelineNode node;
    private final PipelineTree tree;
    private final ReachedRows rows;
    private final List<JoinReach> joins;
    private final List<MemberMoves> moves = new ArrayList<>();
    private final Published before;

    /** The keys that rows compete for, of all that are reached or have gone. */
    private final Optional<Keys> keys;

    /**
     * What a table has to catch up with.
     *
     * @param before its published state
     * @param sources by staging table, the changes of all that it reads
     * @param dimensions those that would now answer a lookup differently
     */
    public record Causes(Published before, Map<String, Delta.Batches> sources, List<String> dimensions) {}

    /** Throws {@link TooWide} if the table is better loaded whole. */
    public Reach(PipelineNode node, SqlContext context, Loading loading, Causes causes) {
        this.node = node;
        before = causes.before();
        Workspace work = loading.workspace();
        List<StoredTable> stored = Lists.concat(
                Lists.map(
                        node.pipeline().sources().stream().distinct().toList(),
                        source ->
                                StagedChanges.of(work, source.table(), Maps.get(causes.sources(), source.tableName()))),
                Lists.map(
                        Lists.concat(List.of(node), Lists.map(node.lookups(), Lookup::dimension)),
                        (Node other) -> StoredTable.unchanged(
                                other.table(), loading.state(other.tableName()).rows())));
        Delta.Batches own =
                Maps.get(causes.sources(), ((Staging) node.pipeline().input()).tableName());
        tree = new PipelineTree(node, Inputs.of(new WorkTables(work), stored, own.size()));
        TableChange change = tree.input().change();
        boolean ofSnapshots = tree.source().mode() == IncrementalMode.SNAPSHOTS && !own.isEmpty();
        rows = new ReachedRows(
                tree,
                ofSnapshots && node instanceof Dimension.Minted dimension && !dimension.junk()
                        ? new SnapshotChange(tree, dimension, own).of(change)
                        : change,
                own.last());
        joins = Lists.map(node.pipeline().joins(), join -> new JoinReach(tree, join));
        joins.forEach(join -> join.addTo(rows));
        for (Lookup role : Lists.filter(
                node.lookups(),
                any -> causes.dimensions().contains(any.dimension().tableName()))) {
            findMoves(role, context, loading).ifPresent(moves::add);
        }
        moves.forEach(moved -> moved.addTo(rows, tree, context));
        keys = key().isEmpty() || rows.isEmpty() ? Optional.empty() : Optional.of(keysOfRows());
        keys.ifPresent(rows::add);
    }

    private Optional<MemberMoves> findMoves(Lookup role, SqlContext context, Loading loading) {
        String dimension = role.dimension().tableName();
        boolean moved =
                before.hasMissedMoves(dimension, loading.state(dimension).stamp());
        boolean waits = before.orphans() > 0 && (role.missing() == Missing.UNKNOWN || role.missing() == Missing.REJECT);
        return MemberMoves.of(
                context,
                tables(),
                role,
                moved ? Optional.of(loading.changeOf(dimension).orElseThrow(TooWide::new)) : Optional.empty(),
                waits ? Optional.of(Maps.get(before.seen(), dimension).highestKey()) : Optional.empty());
    }

    /** What rows compete for. All versions of a member do, since its history is worked out from them together. */
    List<Expression> key() {
        List<Formula> key = node instanceof Dimension.Minted dimension && !dimension.junk()
                ? dimension.key()
                : node.pipeline().key();
        // Without joins or ended versions, a load computes the key of every staged row, so it needs no lenient form.
        boolean isAlwaysComputed = joins.isEmpty() && tree.source().mode() != IncrementalMode.WATERMARK;
        return Lists.map(
                key,
                part -> Leniency.of(Instants.detached(part.value()))
                        .or(() -> Optional.of(Instants.detached(part.value())).filter(any -> isAlwaysComputed))
                        .orElseThrow(TooWide::new));
    }

    private Keys keysOfRows() {
        List<Rel.Union.Branch> all = Lists.concat(List.of(rows.now(key())), rows.before(key()));
        return Keys.of(tables(), Lists.map(all, some -> Keys.withoutNulls(some.rows(), some.values())));
    }

    /** Whether there is nothing to load, and no claim of a join to test. */
    public boolean isEmpty() {
        return rows.isEmpty() && joins.stream().noneMatch(JoinReach::hasChanged);
    }

    /** The rows as a pipeline's input. None can be added after this. */
    public InputRows.Part asPart() {
        return rows.asPart(Lists.map(joins, join -> join.partners(rows)));
    }

    PipelineTree tree() {
        return tree;
    }

    WorkTables tables() {
        return tree.inputs().tables();
    }

    ReachedRows rows() {
        return rows;
    }

    Optional<Keys> keys() {
        return keys;
    }

    Published before() {
        return before;
    }

    Optional<MemberMoves> movesOf(Lookup role) {
        return moves.stream().filter(moved -> moved.role().equals(role)).findFirst();
    }
}
