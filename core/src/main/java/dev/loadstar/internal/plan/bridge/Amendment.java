package dev.loadstar.internal.plan.bridge;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Loading;
import dev.loadstar.internal.plan.step.TableChange;
import dev.loadstar.internal.plan.step.Workspace;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.spi.backend.Update;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Updates rows after their table's own load, and keeps the recorded change true for what follows it.
 *
 * @param keys a work table whose {@code _key} has, once each, the values of {@code column} in the rows that are updated and in
 *     those that the load has added
 */
record Amendment(Loading loading, Table table, String column, String keys) {
    /** What the work tables here are looked up by. */
    static final List<Column> KEY = List.of(new Column("_key", Type.INTEGER));

    /**
     * Runs the updates, and records all rows that have one of the keys as the added ones. That is why the keys must cover what the load added.
     *
     * @param wasThere whether a row t is as it was before this build, and so has yet to be recorded as removed
     */
    void around(Sql wasThere, Runnable updates) {
        Optional<TableChange> loaded = loading.changeOf(table.name()).filter(change -> !change.isWhole());
        if (loaded.isEmpty()) {
            updates.run();
            return;
        }
        WorkTables tables = new WorkTables(loading.workspace());
        Sql rows = Sql.of("select t.* from {keys} k join {table} t on {column} = k._key")
                .with("keys", Sql.table(keys))
                .with("table", table)
                .with("column", Sql.column("t", column));
        String before = tables.create(Sql.of("{} where {}", rows, wasThere), List.of());
        updates.run();
        String after = tables.create(rows, List.of());
        loading.record(
                table.name(),
                Optional.of(new TableChange(
                        List.of(Sql.table(after)),
                        Lists.concat(loaded.get().removed(), List.of(Sql.table(before))),
                        loading.workspace().number(Clauses.countRows(after)),
                        Optional.of(
                                Sql.of("{} in (select k._key from {} k)", Sql.column("t", column), Sql.table(keys))))));
    }

    /** Sets columns in the rows d that have a key of the rows w of a work table, and meet a condition. */
    void update(String rows, Map<String, Sql> values, Sql condition) {
        Workspace work = loading.workspace();
        Sql isPartner = Sql.of("{} = w._key and {}", Sql.column("d", column), condition);
        work.update(
                work.dialect().update(new Update(table.name(), values, Clauses.table(rows, "w"), isPartner)),
                Sql.of("{} in (select w._key from {} w)", Sql.name(column), Sql.table(rows)));
    }
}
