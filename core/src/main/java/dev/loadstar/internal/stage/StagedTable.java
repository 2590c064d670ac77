package dev.loadstar.internal.stage;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.SessionWorkspace;
import dev.loadstar.internal.engine.store.UsersObjects;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.plan.step.Sizes;
import dev.loadstar.internal.plan.step.TableDefinition;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.stage.scan.ReadFingerprint;
import dev.loadstar.internal.state.StagedBatch;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.Reshaping;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Changes a staging table as a whole, from its shape {@code before} to {@code table}, in the open transaction. */
record StagedTable(Session session, Table table, Optional<Table> before) {
    private static final String CONVERTED = "loadstar_converted";

    /** The type that one of the old columns is to have; empty if it goes. */
    Optional<Type> typeOf(Column old) {
        return table.columns().stream()
                .filter(column -> column.name().equals(old.name()))
                .map(Column::type)
                .findFirst();
    }

    List<String> lostColumns() {
        return Lists.filter(
                before.orElseThrow().columnNames(), name -> !table.columnNames().contains(name));
    }

    /** Whether the table is there, with the right columns in any order. */
    boolean isCurrent() {
        return before.filter(old -> Set.copyOf(old.columns()).equals(Set.copyOf(table.columns())))
                .isPresent();
    }

    void recreate() {
        removedRows().drop();
        startOver();
    }

    /** The same, keeping its rows as {@link RemovedRows}. It must have its present shape. */
    void replace() {
        RemovedRows removed = removedRows();
        removed.keep(Clauses.ALWAYS);
        removed.dropValueIndexes();
        startOver();
    }

    private void startOver() {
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

        return UsersObjects.onStaging(
                session,
                new Reshaping(table.name(), false, changed, lostColumns(), Map.of()),
                old.columns().equals(table.columns()));
    }

    /** Gives the table its new columns, and keeps all rows but those of the stale batches. */
    void reshape(List<StagedBatch> stale) {
        Dialect dialect = session.backend().dialect();
        Table old = before.orElseThrow();
        if (!isCurrent()) {
            removedRows().drop();
        }
        Sql isStale = stale.isEmpty() ? Sql.raw("1 = 0") : isIn(Lists.map(stale, StagedBatch::id));
        boolean onlyGrows = table.columns().containsAll(old.columns());
        boolean retyped = old.columns().stream()
                .anyMatch(column ->
                        !table.columns().contains(column) && typeOf(column).isPresent());
        if (onlyGrows || (!retyped && dialect.altering() == Dialect.Altering.EVERYTHING)) {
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
        List<Column> kept = Lists.filter(
                old.columns(),
                column -> typeOf(column)
                        .filter(type -> ReadFingerprint.widens(column.type(), type))
                        .isPresent());
        Sql names = Sql.names(Lists.map(kept, Column::name));
        session.execute(dialect.createWorkTable(
                CONVERTED,
                Sql.of("select {names} from {table} where not ({stale})")
                        .with("names", names)
                        .with("table", table)
                        .with("stale", isStale),
                List.of()));
        recreate();
        List<Sql> values =
                Lists.map(kept, column -> converted(column, typeOf(column).orElseThrow()));
        Sql insert = Sql.of("insert into {table} ({names}) select {values} from {copy} {alias}")
                .with("table", table)
                .with("names", names)
                .with("values", values)
                .with("copy", Sql.table(CONVERTED))
                .with("alias", Sql.name(Input.RELATION));
        session.execute(SqlStatement.insert(insert));
        session.execute(SqlStatement.dropTable(CONVERTED));
    }

    /** A column of {@link Input#RELATION} in a wider type. */
    Sql converted(Column column, Type type) {
        return session.backend().dialect().render(Expressions.cast(Input.reference(column), type));
    }

    /** Deletes the rows that are of none of these batches. */
    void keepOnly(List<StagedBatch> batches) {
        Sql stray = Sql.of("_batch is null or not ({})", isIn(Lists.map(batches, StagedBatch::id)));
        session.run(open -> session.transaction().delete(table.name(), Optional.of(stray)));
    }

    /** Moves rows from old batch ids to new ones, in one pass. */
    void renumber(Map<Long, Long> ids) {
        if (ids.isEmpty()) {
            return;
        }

        List<Sql> cases = Lists.map(
                ids.entrySet(), id -> Sql.of("when {} then {}", Sql.number(id.getKey()), Sql.number(id.getValue())));
        Sql update = Sql.of("update {table} set _batch = case _batch {cases} end where {moved}")
                .with("table", table)
                .with("cases", Sql.join(" ", cases))
                .with("moved", isIn(ids.keySet()));
        session.run(open -> session.transaction().update(SqlStatement.update(update), isIn(ids.keySet())));
    }

    static Sql isIn(Collection<Long> ids) {
        return Sql.of("_batch in ({})", Sql.list(Lists.map(ids, Sql::number)));
    }

    static Map<Long, Long> rowsByBatch(Session session, String table) {
        return counts(session, Sql.of("select _batch, count(*) from {} group by _batch", Sql.table(table)));
    }

    /** Runs a query that gives batch ids, each with a number. */
    static Map<Long, Long> counts(Session session, Sql query) {
        Map<Long, Long> counts = new TreeMap<>();
        session.stream(query, List.of(Type.INTEGER, Type.INTEGER), row -> counts.put(row.number(0), row.number(1)));
        return counts;
    }

    /** Creates a table that the bulk loader can fill, and that is dropped before the commit. */
    static void createTransient(Session session, String name, List<Column> columns, List<String> key) {
        Table table = new Table(name, Table.Kind.STAGING, columns, List.of(), key, List.of());
        session.execute(TableDefinition.createTransient(table, session.backend().dialect()));
    }

    /** Lets the engine find some batches without reading the others. Takes the table's size. */
    void indexBatches(long rows) {
        StoredTable.unchanged(table, rows).index(new SessionWorkspace(session), StoredTable.ROW_ID);
    }

    RemovedRows removedRows() {
        return new RemovedRows(session, table, session.relations());
    }

    /** Statistics take time, so they wait until a tenth of the rows are new, unless the table is small and on a server. */
    void analyze(long added, long rows) {
        if (added * 10 >= rows
                || !isCurrent()
                || (session.backend().capabilities().server() && Sizes.isSmall(rows))) {
            session.backend().dialect().analyze(table.name()).ifPresent(session::execute);
        }
    }
}
