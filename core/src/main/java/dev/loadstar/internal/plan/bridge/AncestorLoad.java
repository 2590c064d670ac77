package dev.loadstar.internal.plan.bridge;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.graph.Hierarchy;
import dev.loadstar.internal.model.Missing;
import dev.loadstar.internal.plan.check.TableSize;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Count;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.Offenders;
import dev.loadstar.internal.plan.step.SqlContext;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the ancestors anew for the rows that have moved and those below them, by climbing a level at a time. */
public final class AncestorLoad {
    private static final int DEEPEST = 100;

    private final SqlContext context;
    private final Hierarchy hierarchy;
    private final Loading loading;
    private final boolean startsEmpty;
    private final Table dimension;
    private final WorkTables tables;
    private final Moves moves;

    /** {@code startsEmpty} says that the bridge is new, or was emptied. */
    public AncestorLoad(SqlContext context, Hierarchy hierarchy, Loading loading, boolean startsEmpty) {
        this.context = context;
        this.hierarchy = hierarchy;
        this.loading = loading;
        this.startsEmpty = startsEmpty;
        dimension = hierarchy.dimension().table();
        tables = new WorkTables(loading.workspace());
        moves = new Moves(context, hierarchy, tables);
    }

    public void run() {
        Optional<TableChange> change = loading.changeOf(dimension.name()).filter(part -> !part.isWhole());
        if (!startsEmpty && change.filter(TableChange::isEmpty).isPresent()) {
            return;
        }
        Optional<String> touched = change.filter(part -> !part.isEmpty()).map(moves::touchedBy);
        // Any new member may be the parent that a root is waiting for.
        Optional<String> narrowed = touched.filter(any -> !startsEmpty && hierarchy.missing() == Missing.FAIL);
        if (narrowed.isPresent()) {
            StoredTable stored = StoredTable.unchanged(
                    hierarchy.table(), loading.state(hierarchy.tableName()).rows());
            hierarchy.table().columns().subList(0, 2).forEach(key -> stored.index(loading.workspace(), List.of(key)));
        }
        Sql suspects = moves.suspects(narrowed);
        loading.run(List.of(moves.orphansAmong(suspects)));
        String moved = moves.among(suspects);
        String reached = tables.create(
                moves.sql("""
                select k._key from {moved} k
                union select {b_surrogate} from {moved} k join {bridge} b on b.ancestor_key = k._key
                union select {b_surrogate} from {pairs} left join {dimension} d on {d_surrogate} = {b_surrogate} where {d_surrogate} is null""")
                        .with("moved", Sql.table(moved))
                        .with("pairs", narrowed.map(this::pairsOf).orElse(moves.sql("{bridge} b"))),
                Amendment.KEY);
        if (startsEmpty || loading.workspace().number(Clauses.countRows(reached)) > 0) {
            redo(moved, reached, touched);
        }
    }

    private Sql pairsOf(String keys) {
        return moves.sql("{keys} k join {bridge} b on {b_surrogate} = k._key").with("keys", Sql.table(keys));
    }

    private void redo(String moved, String reached, Optional<String> touched) {
        String changed = touched.map(keys -> tables.create(
                        Sql.of(
                                "select k._key from {} k union select k._key from {} k",
                                Sql.table(reached),
                                Sql.table(keys)),
                        Amendment.KEY))
                .orElse(reached);
        Sql wasThere = touched.map(keys -> moves.sql("{t_surrogate} not in (select k._key from {keys} k)")
                        .with("keys", Sql.table(keys)))
                .orElse(Clauses.ALWAYS);
        Amendment members =
                new Amendment(loading, dimension, hierarchy.dimension().keyColumn(), changed);
        members.around(wasThere, () -> {
            members.update(moved, Map.of(Hierarchy.PARENT_KEY.name(), Sql.raw("w._parent")), Clauses.ALWAYS);
            Sql pairs = climb(reached);
            String depths = tables.create(
                    Sql.of("select a._key, max(a._distance) as _depth from {} a group by 1", pairs), Amendment.KEY);
            members.update(
                    depths,
                    Map.of(Hierarchy.DEPTH.name(), Sql.raw("w._depth")),
                    context.dialect().differs(Sql.raw("d.depth"), Sql.raw("w._depth")));
            replace(reached, pairs);
        });
    }

    /** The pairs of some rows with their ancestors, as a query in brackets. */
    private Sql climb(String keys) {
        List<String> levels = new ArrayList<>();
        Sql next = moves.sql("""
                select k._key, {itself} as _ancestor, d.parent_key as _next
                from {keys} k join {dimension} d on {d_surrogate} = k._key{current_version} where k._key <> {unknown}""")
                .with("itself", moves.itself())
                .with("keys", Sql.table(keys))
                .with("current_version", moves.currentVersion());
        while (true) {
            String level = tables.create(next, List.of());
            levels.add(level);
            List<Long> found = loading.workspace()
                    .numbers(
                            moves.sql(
                                            "select count(*), min(case when a._next = a._key then a._key end) from {level} a where a._next <> {unknown}")
                                    .with("level", Sql.table(level)),
                            2)
                    .get(0);
            if (found.get(0) == 0) {
                return united(levels);
            }
            if (found.get(1) != 0) {
                refuse(
                        levels,
                        Sql.number(found.get(1)),
                        "forms a cycle of",
                        levels.size() == 1
                                ? "If a root names itself, write `parent: nullif(PARENT, KEY)`."
                                : "Mend the data, so that one of them is a root.");
            }
            if (levels.size() > DEEPEST) {
                refuse(
                        levels,
                        moves.sql("(select min(a._key) from {level} a where a._next <> {unknown})")
                                .with("level", Sql.table(level)),
                        "has a chain or a cycle of at least",
                        "A hierarchy can be " + DEEPEST + " deep.");
            }
            next = moves.sql(
                            "select a._key, a._next as _ancestor, d.parent_key as _next from {level} a join {dimension} d on {d_surrogate} = a._next where a._next <> {unknown}")
                    .with("level", Sql.table(level));
        }
    }

    private static Sql united(List<String> levels) {
        return Sql.of(
                "({})",
                Sql.join(
                        "\nunion all ",
                        Lists.generate(
                                levels.size(),
                                i -> Sql.of(
                                        "select a._key, a._ancestor, {} as _distance from {} a",
                                        Sql.number(i),
                                        Sql.table(levels.get(i))))));
    }

    /** Fails the build, and shows the way up from one row. */
    private void refuse(List<String> levels, Sql key, String fault, String advice) {
        Sql way = moves.sql("from {pairs} a join {dimension} d on {d_surrogate} = a._ancestor where a._key = {key}")
                .with("pairs", united(levels))
                .with("key", key);
        List<String> names = Lists.concat(
                dimension.naturalKey(), Lists.map(hierarchy.dimension().parent(), Column::name));
        loading.run(List.of(Offenders.rows(way, Clauses.columns("d", names), moves.shown(), Sql.raw("a._distance"))
                .fail(dimension.name() + ": `parent` " + fault, "member", advice)));
    }

    /** An old version can meet its own member on the way up, which then counts once. */
    private void replace(String keys, Sql pairs) {
        Table table = hierarchy.table();
        String added = tables.create(
                moves.sql(
                                "select a._key as {surrogate}, a._ancestor as ancestor_key, {distance} as distance from {pairs} a group by 1, 2")
                        .with("distance", context.dialect().asInteger(Sql.raw("min(a._distance)")))
                        .with("pairs", pairs),
                List.of());
        TableChange change = new TableChange(
                List.of(Sql.table(added)),
                List.of(),
                loading.workspace().number(Clauses.countRows(added)),
                Optional.of(moves.sql("{t_surrogate} in (select k._key from {keys} k)")
                        .with("keys", Sql.table(keys))));
        if (!startsEmpty) {
            change = change.removing(Sql.table(tables.create(Sql.of("select b.* from {}", pairsOf(keys)), List.of())));
            loading.run(List.of(Write.delete(
                    table,
                    moves.sql("{surrogate} in (select k._key from {keys} k)").with("keys", Sql.table(keys)))));
        }
        TableSize size = new TableSize(context, table, List.of());
        loading.run(List.of(
                Count.Counter.READ_PART.of(Clauses.countRows(added)),
                // The size may stay the same, so this is what tells the marts of a change.
                Count.Counter.SHIFTED.of(Sql.raw("select 1")),
                new Write.Append(table, Sql.of("select {} from {}", Sql.names(table.columnNames()), Sql.table(added))),
                startsEmpty ? size.ofFact() : size.after(change)));
        loading.record(table.name(), Optional.of(change).filter(any -> !startsEmpty));
    }
}
