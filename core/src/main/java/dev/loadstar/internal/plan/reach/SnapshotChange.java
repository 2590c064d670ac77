package dev.loadstar.internal.plan.reach;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Dimension;
import dev.loadstar.internal.graph.Formula;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.plan.delta.Differences;
import dev.loadstar.internal.plan.delta.Keys;
import dev.loadstar.internal.plan.delta.Narrowing;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.scope.Delta;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.query.Rels;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.type.Type;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a new snapshot means for a dimension. It has every member again, and each member's rows of all days would be
 * redone, so the rows that only repeat the last snapshot are left out.
 */
record SnapshotChange(PipelineTree tree, Dimension.Minted dimension, Delta.Batches batches) {
    /** Takes the change of its staging table. The rows of the last snapshot that the new one lacks count as removed. */
    TableChange of(TableChange staged) {
        List<StagedBatch> kept = Lists.filter(batches.staged(), batch -> batch.id() <= batches.last());
        Optional<LocalDate> before = newest(kept);
        Set<LocalDate> days = batches.added().stream()
                .map(batch -> batch.asOf().orElseThrow())
                .collect(Collectors.toSet());
        Optional<Sql> previous = before.map(day -> Sql.of(
                "(select * from {} t where t._batch in ({}))",
                Sql.table(tree.input().name()),
                Sql.list(Lists.map(
                        Lists.filter(kept, batch -> batch.asOf().equals(before)), batch -> Sql.number(batch.id())))));
        boolean isNext = days.size() == 1
                && !staged.added().isEmpty()
                && before.filter(day -> !day.isBefore(Collections.max(days))).isEmpty();
        // A joined value is dated by when its row was last seen, so there each row counts.
        if (isNext && dimension.pipeline().joins().isEmpty()) {
            Optional<Sql> last = staged.removed().isEmpty()
                    ? previous
                    : Optional.of(staged.removed().get(0)).filter(rows -> areAllOf(rows, Collections.max(days)));
            if (last.isPresent()) {
                return between(last.get(), staged.added().get(0));
            }
        }
        return dimension.tracking().marksDeletes()
                ? previous.map(staged::removing).orElse(staged)
                : staged;
    }

    private static Optional<LocalDate> newest(List<StagedBatch> batches) {
        return batches.stream().flatMap(batch -> batch.asOf().stream()).max(LocalDate::compareTo);
    }

    private boolean areAllOf(Sql removed, LocalDate day) {
        Workspace work = tree.inputs().work();
        return work.number(Sql.of(
                        "select count(*) from {} t where t._as_of <> {}",
                        removed,
                        work.dialect().render(new Expression.Literal(day, Type.DATE))))
                == 0;
    }

    /** The rows of the keys that differ between two snapshots, or repeat, since then their order counts too. */
    private TableChange between(Sql last, Sql next) {
        WorkTables tables = tree.inputs().tables();
        List<Expression> key = PipelineTree.lenient(Lists.map(dimension.key(), Formula::value));
        List<Reference> compared =
                List.copyOf(Rels.used(Lists.map(Lists.filter(dimension.rowFormulas(), this::isValue), Formula::value)));
        List<Expression> needed = Lists.concat(compared, tree.columns());
        Rel was = Narrowing.before(tree.inputs()).around(tree.with(tree.among(last), needed));
        Rel is = Narrowing.now(tree.inputs()).around(tree.with(tree.among(next), needed));
        Map<Reference, Expression> parts = Maps.by(key, part -> tables.column("key", part.type()));
        Reference copies = tables.column("copies", Type.INTEGER);
        List<Rel.Union.Branch> touched = new ArrayList<>(List.of(new Rel.Union.Branch(
                new Rel.Filter(
                        new Rel.Group(is, parts, Map.of(copies, Expression.Aggregate.ROWS)),
                        List.of(Logic.not(Logic.equal(copies, Logic.number(1))))),
                List.copyOf(parts.keySet()))));
        Differences.sum(tables, compared, List.of(Differences.weighed(is, 1), Differences.weighed(was, -1)))
                .ifPresent(rows -> touched.add(new Rel.Union.Branch(rows, key)));
        Keys keys = Keys.of(tables, touched).over(key);
        if (keys.isEmpty()) {
            return TableChange.NONE;
        }
        Map<String, Reference> columns = WorkTables.named(tree.columns());
        WorkTables.Kept added = tables.keep(keys.filter(is), columns);
        return new TableChange(
                List.of(Sql.table(added.table())),
                List.of(Sql.table(tables.keep(keys.filter(was), columns).table())),
                added.size(),
                Optional.empty());
    }

    /** The day alone is no news where it only puts a member's rows in order, or dates them. */
    private boolean isValue(Formula formula) {
        boolean ranks = !dimension.columns().contains(formula)
                && (dimension.pipeline().key().contains(formula)
                        || dimension.pipeline().latest().equals(Optional.of(formula)));
        return !ranks || !Expressions.references(formula.value()).equals(List.of(Input.AS_OF));
    }
}
