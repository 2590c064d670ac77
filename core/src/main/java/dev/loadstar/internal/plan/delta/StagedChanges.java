package dev.loadstar.internal.plan.delta;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.plan.scope.Delta;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the rows behind a {@link Delta.Batches}. */
public final class StagedChanges {
    private StagedChanges() {}

    /** A staging table with its change, whose removed rows have _file and _as_of too. Gives up if the rows that have gone were not kept. */
    public static StoredTable of(Workspace work, Table staging, Delta.Batches delta) {
        StoredTable table = StoredTable.unchanged(staging, delta.size());
        if (delta.isEmpty()) {
            return table;
        }
        table.index(work, StoredTable.ROW_ID);
        Sql isNew = isAdded(Table.BATCH, delta);
        List<Sql> added = delta.addedRows() == 0 ? List.of() : List.of(rows(staging.name(), isNew));
        TableChange change = new TableChange(added, List.of(), delta.addedRows(), Optional.of(isNew));
        if (delta.removedRows() != 0) {
            change = change.removing(removed(work, staging, delta));
        }
        return new StoredTable(
                staging,
                delta.size(),
                staging.columns().contains(Table.UNTIL) ? withEnded(work, table, delta, change) : change);
    }

    /** The kept rows serve only if they are as many as have gone since the reader last looked. */
    private static Sql removed(Workspace work, Table staging, Delta.Batches delta) {
        String kept = TableNames.removedRows(staging.name());
        Sql rows = rows(kept, Sql.of("t._batch <= {}", Sql.number(delta.last())));
        if (!work.exists(kept) || work.number(Sql.of("select count(*) from {} t", rows)) != delta.removedRows()) {
            throw new TooWide();
        }
        return rows;
    }

    /** Under a watermark, a row that a new batch has ended is a changed row. */
    private static TableChange withEnded(Workspace work, StoredTable table, Delta.Batches delta, TableChange change) {
        table.index(work, List.of(Table.UNTIL));
        Sql last = Sql.number(delta.last());
        // The sum keeps the engine from taking the index on batches, which would find most rows.
        Sql ended = rows(table.name(), Sql.of("{} and t._batch + 0 <= {}", isAdded(Table.UNTIL, delta), last));
        if (work.number(Sql.of("select count(*) from {} t", ended)) == 0) {
            return change;
        }
        Map<String, Sql> open = Clauses.byName("t", table.table().columnNames());
        open.put(Table.UNTIL.name(), work.dialect().render(new Expression.Literal(null, Table.UNTIL.type())));
        open.put(Input.FILE.column(), Sql.column("b", "unit"));
        open.put(Input.AS_OF.column(), Sql.column("b", "as_of"));
        Sql located = Sql.of("from {} t left join {} b on b.batch = t._batch", ended, ControlTable.BATCHES.table());
        return new TableChange(
                Lists.concat(change.added(), List.of(ended)),
                Lists.concat(change.removed(), List.of(Sql.of("({})", Clauses.select(open, located)))),
                change.size(),
                Optional.of(Sql.of("(t._batch > {} or t._until > {})", last, last)));
    }

    /** The list makes an engine without statistics expect few rows, and the bound lets a column store skip the others. */
    private static Sql isAdded(Column batch, Delta.Batches delta) {
        List<Sql> ids = Lists.map(delta.added(), added -> Sql.number(added.id()));
        return ids.isEmpty()
                ? Clauses.NEVER
                : Sql.of("({batch} > {last} and {batch} in ({ids}))")
                        .with("batch", Sql.column("t", batch.name()))
                        .with("last", delta.last())
                        .with("ids", ids);
    }

    private static Sql rows(String table, Sql condition) {
        return Sql.of("(select * from {} t where {})", Sql.table(table), condition);
    }
}
