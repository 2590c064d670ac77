package dev.loadstar.internal.stage;

import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.store.UsersObjects;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.plan.schema.TableDefinition;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.stage.scan.ReadFingerprint;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.Reshaping;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Changes to a staging table as a whole, in the session's open transaction. */
record StagedTable(Session session, Table table, Optional<Table> before) {
    private static final String CONVERTED = "loadstar_converted";

    /** Whether a column that stays has another type. */
    boolean isRetyped() {
        return before.stream()
                .flatMap(old -> old.columns().stream())
                .anyMatch(column ->
                        !table.columns().contains(column) && table.columnNames().contains(column.name()));
    }

    /** Whether the table is there, with the right columns in any order. */
    boolean isCurrent() {
        return before.filter(old -> Set.copyOf(old.columns()).equals(Set.copyOf(table.columns())))
                .isPresent();
    }

    Sql name() {
        return Sql.table(table.name());
    }

    void recreate() {
        Dialect dialect = session.backend().dialect();
        before.ifPresentOrElse(
                old -> usersObjects(old).keepThrough(TableDefinition.startOver(old, table, dialect)),
                () -> session.execute(TableDefinition.create(table, dialect, false)));
    }

    /** Refuses, by reading alone, a change of columns that a user's view or index would stop. */
    void refuseObstacles() {
        before.ifPresent(old -> usersObjects(old).refuseObstacles());
    }

    private UsersObjects usersObjects(Table old) {
        List<String> changed = old.columns().stream()
                .filter(column -> !table.columns().contains(column))
                .map(Column::name)
                .toList();
        List<String> lost = changed.stream()
                .filter(name -> !table.columnNames().contains(name))
                .toList();
        return UsersObjects.onStaging(
                session,
                new Reshaping(table.name(), false, changed, lost, Map.of()),
                old.columns().equals(table.columns()));
    }

    /** Gives the table its new columns, and keeps all rows but those of the stale batches. */
    void reshape(List<StagedBatch> stale) {
        Dialect dialect = session.backend().dialect();
        Table old = before.orElseThrow();
        Sql isStale = stale.isEmpty()
                ? Sql.raw("1 = 0")
                : isIn(stale.stream().map(StagedBatch::id).toList());
        boolean onlyGrows = table.columns().containsAll(old.columns());
        if (onlyGrows || (!isRetyped() && dialect.altering() == Dialect.Altering.EVERYTHING)) {
            List<SqlStatement> changes = TableDefinition.addAndDropColumns(old, table, dialect);
            if (onlyGrows) {
                changes.forEach(session::execute);
            } else {
                usersObjects(old).keepThrough(changes);
            }
            if (!stale.isEmpty()) {
                session.run(open -> session.transaction().delete(table.name(), Optional.of(isStale)));
            }
            return;
        }
        // A column whose type changes in any other way has no values in the batches that stay.
        List<Column> kept = old.columns().stream()
                .filter(column -> table.columnNames().contains(column.name())
                        && ReadFingerprint.widens(
                                column.type(), table.column(column.name()).type()))
                .toList();
        Sql names = Sql.names(kept.stream().map(Column::name).toList());
        session.execute(dialect.createWorkTable(
                CONVERTED, Sql.of("select {} from {} where not ({})", names, name(), isStale), List.of()));
        recreate();
        List<Sql> values = kept.stream()
                .map(column -> dialect.render(Expressions.cast(
                        Input.reference(column), table.column(column.name()).type())))
                .toList();
        session.execute(SqlStatement.insert(Sql.of(
                "insert into {} ({}) select {} from {} {}",
                name(),
                names,
                Sql.list(values),
                Sql.table(CONVERTED),
                Sql.name(Input.RELATION))));
        session.execute(SqlStatement.dropTable(CONVERTED));
    }

    /** Deletes the rows that are of none of these batches. */
    void keepOnly(List<StagedBatch> batches) {
        Sql stray = Sql.of(
                "{} is null or not ({})",
                Sql.name(Table.BATCH.name()),
                isIn(batches.stream().map(StagedBatch::id).toList()));
        session.run(open -> session.transaction().delete(table.name(), Optional.of(stray)));
    }

    /** Moves rows from old batch ids to new ones, in one pass. */
    void renumber(Map<Long, Long> ids) {
        if (ids.isEmpty()) {
            return;
        }
        Sql batch = Sql.name(Table.BATCH.name());
        List<Sql> cases = ids.entrySet().stream()
                .map(id -> Sql.of("when {} then {}", Sql.number(id.getKey()), Sql.number(id.getValue())))
                .toList();
        session.execute(SqlStatement.update(Sql.of(
                "update {} set {} = case {} {} end where {}",
                name(),
                batch,
                batch,
                Sql.join(" ", cases),
                isIn(ids.keySet()))));
    }

    static Sql isIn(Collection<Long> ids) {
        return Sql.of(
                "{} in ({})",
                Sql.name(Table.BATCH.name()),
                Sql.list(ids.stream().map(Sql::number).toList()));
    }

    void indexBatches(boolean isNew) {
        session.backend().dialect().indexBatches(table.name(), isNew).ifPresent(session::execute);
    }

    /** A server takes a sample. Elsewhere all rows are read, and statistics stay good enough while less than a tenth of them are new. */
    void analyze(long added, long rows) {
        if (session.backend().capabilities().server() || added * 10 >= rows || !isCurrent()) {
            session.backend().dialect().analyze(table.name()).ifPresent(session::execute);
        }
    }
}
