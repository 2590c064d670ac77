package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.SessionWorkspace;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.TableNames;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.InputSql;
import dev.loadstar.internal.plan.step.TableDefinition;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps the rows that leave a staging table until it is next published, so that its readers can tell which of their own rows
 * those had a part in. If any are missing, the readers notice by their number, and are loaded whole.
 *
 * @param relations the warehouse's tables
 */
public record RemovedRows(Session session, Table staging, Set<String> relations) {
    /** Copies the rows t that meet a condition, before they are deleted. The table must have its present shape. */
    void keep(Sql condition) {
        Table kept = new Table(
                name(),
                Table.Kind.STAGING,
                Lists.concat(
                        staging.columns(),
                        Lists.map(
                                List.of(Input.FILE, Input.AS_OF),
                                column -> new Column(column.column(), column.type()))),
                List.of(),
                List.of(),
                List.of());
        if (!relations.contains(name())) {
            session.execute(
                    TableDefinition.createDispensable(kept, session.backend().dialect()));
        }
        Sql rows = InputSql.located(
                Sql.of("(select * from {} t where {})", Sql.table(staging.name()), condition), false, Input.RELATION);
        session.execute(SqlStatement.insert(
                kept,
                Sql.of("select {} from {}", Sql.list(Clauses.columns(Input.RELATION, kept.columnNames())), rows)));
    }

    /** Once the staging table is published. The table stays, since not every engine can drop one as a part of that. */
    public void clear() {
        if (relations.contains(name())
                && !session.query(Sql.of("select 1 from {} limit 1", Sql.table(name())), List.of(Type.INTEGER))
                        .isEmpty()) {
            // Deleting from the indexes comes first, since it reads this table.
            for (String index : valueIndexes()) {
                SessionWorkspace work = new SessionWorkspace(session);
                String gone = new WorkTables(work)
                        .create(Sql.of("select _batch, _row from {}", Sql.table(name())), StoredTable.ROW_ID);
                work.delete(index, Sql.of("(_batch, _row) in (select g._batch, g._row from {} g)", Sql.table(gone)));
                work.end();
            }
            session.run(open -> session.transaction().delete(name(), Optional.of(Clauses.ALWAYS)));
        }
    }

    /** For a staging table that goes, changes its shape, or loses rows that are not kept. */
    public void drop() {
        dropValueIndexes();
        if (relations.contains(name())) {
            session.execute(SqlStatement.dropTable(name()));
        }
    }

    void dropValueIndexes() {
        valueIndexes().forEach(index -> session.execute(SqlStatement.dropTable(index)));
    }

    private List<String> valueIndexes() {
        return Lists.filter(relations, table -> table.startsWith(TableNames.valueIndexes(staging.name())));
    }

    private String name() {
        return TableNames.removedRows(staging.name());
    }
}
