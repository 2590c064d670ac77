package dev.loadstar.internal.plan.delta;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.expression.Expression.Reference;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Write;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.sql.Table;
import java.util.List;
import java.util.Optional;

/** The rows of a fact or a mart that are about to be redone: a copy of them, and the conditions that delete them. */
public record StaleRows(Table table, Optional<WorkTables.Kept> rows, List<Sql> conditions) {
    public static StaleRows none(Table table) {
        return new StaleRows(table, Optional.empty(), List.of());
    }

    /** Takes rows with the columns of a scan of the table. No other row may agree with one of them in the columns {@code by}. */
    public static StaleRows of(WorkTables tables, Table table, Rel.Scan scan, Rel rows, List<Reference> by) {
        WorkTables.Kept kept = tables.keep(rows, WorkTables.named(scan.columns()));
        return kept.size() == 0
                ? none(table)
                : new StaleRows(
                        table,
                        Optional.of(kept),
                        Keys.of(tables, kept.rows(), by).conditions());
    }

    /** Those that have some keys in some columns. */
    public static StaleRows with(StoredTable table, Keys keys, List<String> columns) {
        Rel.Scan scan = table.scan("_stale");
        List<Reference> by = Lists.map(columns, name -> Maps.get(WorkTables.named(scan.columns()), name));
        Rel rows = Narrowing.now(Inputs.of(keys.tables(), List.of(table), 0)).rows(scan, keys.over(by));
        return keys.isEmpty() ? none(table.table()) : of(keys.tables(), table.table(), scan, rows, by);
    }

    public long size() {
        return rows.map(WorkTables.Kept::size).orElse(0L);
    }

    /** Deletes them, and adds them to what is recorded of the table's change. */
    public TableChange delete(Loading loading) {
        loading.run(Lists.map(conditions, condition -> Write.delete(table, condition)));
        TableChange before = loading.changeOf(table.name()).orElse(TableChange.NONE);
        TableChange change =
                rows.map(kept -> before.removing(Sql.table(kept.table()))).orElse(before);
        loading.record(table.name(), Optional.of(change));
        return change;
    }
}
