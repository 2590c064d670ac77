package dev.loadstar.internal.plan.reach;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Join;
import dev.loadstar.internal.model.JoinModel;
import dev.loadstar.internal.plan.delta.Differences;
import dev.loadstar.internal.plan.delta.Inputs;
import dev.loadstar.internal.plan.delta.Keys;
import dev.loadstar.internal.plan.delta.Narrowing;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.query.rewrite.Pruning;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What a change on one join's other side reaches, and the partners that a part of the input needs from there. */
final class JoinReach {
    private final PipelineTree tree;
    private final Join join;
    private final WorkTables tables;
    private final StoredTable side;

    /** The side's columns that the table uses. */
    private final List<Reference> used;

    /** The keys whose rows differ in those. */
    private final Optional<Keys> changed;

    JoinReach(PipelineTree tree, Join join) {
        this.tree = tree;
        this.join = join;
        tables = tree.inputs().tables();
        side = tree.inputs().get(join.source().tableName());
        used = Lists.filter(
                Rels.used(Lists.map(tree.node().rowFormulas(), Formula::value)),
                column -> column.relation().equals(join.relation()));
        // The side's own size says nothing of how much of the table it reaches.
        Inputs alone = new Inputs(tables, tree.inputs().stored(), 0);
        changed = side.change().isEmpty()
                ? Optional.empty()
                : new Differences(alone)
                        .of(Pruning.keeping(tree.side(join), used))
                        .map(rows -> Keys.complete(tables, rows, key()));
    }

    boolean hasChanged() {
        return changed.isPresent();
    }

    /** Where a row without a partner fails the build, no row that was loaded waits for a new one. */
    void addTo(ReachedRows reached) {
        if (join.missing() != JoinModel.Unmatched.FAIL
                || !side.change().removed().isEmpty()) {
            changed.ifPresent(keys -> reached.add(keys.over(probes())));
        }
    }

    /** They include the rows of the changed keys, so that a key which now repeats, or cannot be computed, fails the build as ever. */
    Sql partners(ReachedRows reached) {
        Rel.Union.Branch sought = reached.now(probes());
        Keys keys = Keys.of(
                tables,
                Lists.concat(
                        List.of(Keys.withoutNulls(sought.rows(), sought.values())),
                        changed.map(Keys::branch).stream().toList()));
        List<Reference> all = side.scan(join.relation()).columns();
        List<Reference> columns = Lists.filter(
                all,
                column -> used.contains(column)
                        || StoredTable.ROW_ID.contains(new Column(column.column(), column.type())));
        List<Expression> needed = Lists.concat(key(), columns);
        Narrowing now = Narrowing.now(new Inputs(tables, tree.inputs().stored(), 0));
        List<Rel> rows = new ArrayList<>(List.of(now.rows(Pruning.keeping(tree.side(join), needed), keys.over(key()))));
        if (!key().equals(join.keyValues())) {
            Expression lacksKey = Logic.not(Logic.all(Lists.map(key(), part -> Logic.not(Logic.isNull(part)))));
            side.change()
                    .added()
                    .forEach(added -> rows.add(new Rel.Filter(
                            tree.side(join, WorkTables.given(added, WorkTables.named(all))), List.of(lacksKey))));
        }
        return Sql.table(
                tables.create(tables.select(WorkTables.union(columns, rows), WorkTables.named(columns)), List.of()));
    }

    private List<Expression> key() {
        return PipelineTree.lenient(join.keyValues());
    }

    private List<Expression> probes() {
        return PipelineTree.lenient(join.probes());
    }
}
