package dev.loadstar.internal.plan.delta;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.Maps;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.plan.step.Sizes;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.state.ControlTable;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.List;
import java.util.Map;

/**
 * The tables that a tree reads.
 *
 * @param largest the size of the one that decides whether a change reaches most of the result
 */
public record Inputs(WorkTables tables, Map<String, StoredTable> stored, long largest) {
    private static final List<Column> BATCH_COLUMNS =
            Lists.map(List.of("batch", "unit", "as_of"), ControlTable.BATCHES::column);

    public static Inputs of(WorkTables tables, List<StoredTable> stored, long largest) {
        Map<String, StoredTable> all = Maps.by(stored, StoredTable::name);
        all.put(TableNames.BATCHES, batches());
        return new Inputs(tables, all, largest);
    }

    /** What gives a staged row its file and its day. A batch keeps both for as long as it keeps its id. */
    public static StoredTable batches() {
        return StoredTable.unchanged(Table.mart(TableNames.BATCHES, BATCH_COLUMNS), 0);
    }

    public Workspace work() {
        return tables.workspace();
    }

    public StoredTable get(String table) {
        return Maps.get(stored, table);
    }

    /** Gives up where so many rows are most of the work. */
    public void requireFew(long rows) {
        if (Sizes.areMost(rows, largest)) {
            throw new TooWide();
        }
    }

    /** The batches that are there, and those of the staged rows that have gone. */
    Sql everyBatch() {
        Sql present = Sql.of("select t.batch, t.unit, t.as_of from {} t", ControlTable.BATCHES.table());
        List<Sql> gone = stored.values().stream()
                .filter(table -> table.table().kind() == Table.Kind.STAGING)
                .flatMap(table -> table.change().removed().stream())
                .map(rows -> Sql.of("select t._batch, t._file, t._as_of from {} t", rows))
                .toList();
        return Sql.of("({})", Sql.join("\nunion ", Lists.concat(List.of(present), gone)));
    }
}
