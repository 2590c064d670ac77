package dev.loadstar.internal.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.engine.SessionWorkspace;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.plan.delta.Inputs;
import dev.loadstar.internal.plan.delta.Keys;
import dev.loadstar.internal.plan.delta.Narrowing;
import dev.loadstar.internal.plan.delta.StoredTable;
import dev.loadstar.internal.plan.delta.WorkTables;
import dev.loadstar.internal.plan.step.Clauses;
import dev.loadstar.internal.query.Logic;
import dev.loadstar.internal.query.Rel;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.stage.scan.ReadFingerprint;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.Update;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The SQL that merges a read into the row versions that a watermarked source has staged. A version is current while its
 * {@code _until} is NULL. The rows that were read are looked up in the staging table, which only following deletes has to scan.
 */
final class RowVersions {
    /** The rows at or after the mark. */
    static final String READ = "loadstar_read";
    /** Every key that the source has, if deletes are followed. */
    static final String KEYS = "loadstar_read_keys";

    private static final String MATCHED = "loadstar_matched";
    private static final int MOST_SHOWN = 5;

    private final Session session;
    private final Dialect dialect;
    private final Staging staging;
    private final String table;
    private final List<Column> key;
    private final List<String> keyNames;
    private final SessionWorkspace work;
    private final StoredTable stored;

    /** Takes the number of rows that are staged. */
    RowVersions(Session session, Staging staging, long size) {
        work = new SessionWorkspace(session);
        stored = StoredTable.unchanged(staging.table(), size);
        this.session = session;
        this.staging = staging;
        dialect = session.backend().dialect();
        table = staging.table().name();
        key = Lists.map(staging.key(), part -> new Column(part.column(), part.type()));
        keyNames = Lists.map(key, Column::name);
    }

    List<String> keyNames() {
        return keyNames;
    }

    /** The key, and the offsets that tell apart two instants in it. */
    List<Column> identity() {
        return Lists.concat(key, staging.keyOffsets());
    }

    void create(String name, List<Column> columns) {
        StagedTable.createTransient(session, name, Lists.concat(columns, List.of(Table.BATCH, Table.ROW)), keyNames);
    }

    /** Makes a filled table quick to look keys up in. */
    void index(String name) {
        if (session.backend().capabilities().declaresKeys()) {
            session.execute(SqlStatement.index(Sql.of("create index {index} on {table} ({key})")
                    .with("index", Sql.name(name + "_key"))
                    .with("table", Sql.table(name))
                    .with("key", Sql.names(keyNames))));
        }
        dialect.analyze(name).ifPresent(session::execute);
    }

    void drop(String name) {
        session.execute(SqlStatement.dropTable(name));
    }

    /** Refuses a read in which a key is NULL or repeated, since no version of it would be the last. */
    void verifyKey(String read) {
        List<Sql> parts = Lists.map(keyNames, Sql::name);
        List<Sql> passes =
                Lists.map(staging.keyOffsets(), offset -> dialect.render(Instants.passOf(Input.reference(offset))));
        Sql query = Sql.of("""
                select {key}, count(*) from {read} {alias}
                group by {identity} having count(*) > 1 or {isNull}
                order by {nullsFirst} limit {most}""")
                .with("key", parts)
                .with("read", Sql.table(read))
                .with("alias", Sql.name(Input.RELATION))
                .with("identity", Lists.concat(parts, passes))
                .with("isNull", Sql.balanced("or", Lists.map(parts, part -> Sql.of("{} is null", part))))
                .with("nullsFirst", Lists.map(parts, part -> Sql.of("{} is not null, {}", part, part)))
                .with("most", MOST_SHOWN);
        List<Row> bad = session.query(query, Lists.concat(Lists.map(key, Column::type), List.of(Type.INTEGER)));
        if (!bad.isEmpty()) {
            throw Fault.DATA.failure("Source '" + staging.name()
                    + "': its `key` is NULL or repeated in the rows just read, so nothing was staged:"
                    + Values.table(Lists.concat(keyNames, List.of("rows")), Lists.map(bad, Row::values))
                    + "\nCorrect the source, or add the columns to `key` that tell these rows apart.");
        }
    }

    /** Whether the source has keys that are neither in the read nor staged, as when a deleted row is put back as it was. */
    boolean missesKeys() {
        return count(KEYS, Sql.of("not {}", has(READ, KEYS)))
                > count(table, Sql.of("_until is null and {} and not {}", has(KEYS, table), has(READ, table)));
    }

    /** A column that has only been NULL can take any type. */
    boolean hasValues(Column column) {
        return count(table, Sql.of("{} is not null", Sql.name(column.name()))) > 0;
    }

    /** How many staged rows a whole read does not give again: earlier versions, and keys that it lacks. */
    long unreadable(Table before) {
        if (!before.columnNames().containsAll(keyNames)) {
            return countAll(table);
        }
        List<Sql> equal = new ArrayList<>();
        List<Sql> read = new ArrayList<>();
        List<Column> matched = new ArrayList<>();
        for (Column part : key) {
            Column old = before.column(part.name());
            Type common = ReadFingerprint.widens(old.type(), part.type()) ? part.type() : Type.TEXT;
            read.add(Sql.of("{} as {}", dialect.workColumn(as("r", part, common), common), Sql.name(part.name())));
            matched.add(new Column(part.name(), common));
            equal.add(Sql.of("{} = {}", column(MATCHED, part), as("s", old, common)));
        }
        session.execute(dialect.createWorkTable(
                MATCHED, Sql.of("select {} from {} r", Sql.list(read), Sql.table(READ)), matched));
        index(MATCHED);
        Sql unmatched = Sql.of(
                "select count(*) from {} s where _until is null and not {}",
                Sql.table(table),
                exists(MATCHED, Sql.balanced("and", equal)));
        long lost = count(table, Sql.of("_until is not null")) + session.number(unmatched);
        drop(MATCHED);
        return lost;
    }

    private Sql as(String relation, Column column, Type type) {
        return dialect.render(Expressions.cast(new Expression.Reference(relation, column.name(), column.type()), type));
    }

    /** Ends the current version of each key that the source no longer has, and returns their number. */
    long retire(long batch) {
        return end(Sql.of("select _batch, _row, {batch} as _until from {table} where _until is null and {is_gone}")
                .with("batch", dialect.asInteger(Sql.number(batch)))
                .with("table", staging.table())
                .with("is_gone", isGone()));
    }

    /**
     * Removes from the read the rows that equal their key's current version, and ends the current version of each other key.
     * Returns the rows that are left of each batch.
     */
    Map<Long, Long> supersede() {
        String current = currentVersions();
        dropUnchanged(current);
        Map<Long, Long> changed = rowsByBatch(READ);
        if (!changed.isEmpty()) {
            end(Sql.of(
                            "select {current}._batch, {current}._row, max({read}._batch) as _until from {current} join {read} on {same} group by 1, 2")
                    .with("current", Sql.table(current))
                    .with("read", Sql.table(READ))
                    .with("same", sameKey(READ, current)));
        }
        work.end();
        return changed;
    }

    /** A work table of those of the keys in the read. */
    private String currentVersions() {
        WorkTables tables = new WorkTables(work);
        Rel.Scan scan = stored.scan(Input.RELATION);
        Keys keys = Keys.of(tables, WorkTables.given(Sql.table(READ), WorkTables.named(staging.key())), staging.key());
        Rel rows = keys.isEmpty()
                ? scan
                : Narrowing.now(Inputs.of(tables, List.of(stored), 0)).rows(scan, keys);
        Expression isCurrent = keys.isEmpty()
                ? new Expression.Literal(false, Type.BOOLEAN)
                : Logic.isNull(Input.reference(Table.UNTIL));
        return tables.create(
                tables.select(new Rel.Filter(rows, List.of(isCurrent)), WorkTables.named(scan.columns())), key);
    }

    /** Takes a query for the identities of some rows, each with the batch that ends it. Returns their number. */
    private long end(Sql rows) {
        WorkTables tables = new WorkTables(work);
        String ended = tables.create(rows, StoredTable.ROW_ID);
        long count = countAll(ended);
        if (count > 0) {
            stored.index(work, StoredTable.ROW_ID);
            work.update(
                    dialect.update(new Update(
                            table,
                            Clauses.byName("e", List.of(Table.UNTIL.name())),
                            Clauses.table(ended, "e"),
                            Clauses.equal("d", "e", Lists.map(StoredTable.ROW_ID, Column::name)))),
                    Sql.of("(_batch, _row) in (select e._batch, e._row from {} e)", Sql.table(ended)));
        }
        return count;
    }

    /** The keys that were current once a batch was staged: all, or only those that the source no longer has. */
    long keysAsOf(long batch, boolean onlyGone) {
        Sql current = Sql.of("_batch <= {batch} and (_until is null or _until > {batch})")
                .with("batch", batch);
        return count(table, onlyGone ? Sql.of("{} and {}", current, isGone()) : current);
    }

    long keysRead() {
        return countAll(KEYS);
    }

    private void dropUnchanged(String current) {
        List<Sql> same = new ArrayList<>(List.of(sameKey(READ, current)));
        for (Column column : Lists.filter(staging.values(), column -> !key.contains(column))) {
            same.add(Sql.of("({})", dialect.sameOrBothNull(column(READ, column), column(current, column))));
        }
        Sql unchanged = Sql.of("select {identity} from {current} where {isInRead}")
                .with("identity", Sql.names(Lists.map(identity(), Column::name)))
                .with("current", Sql.table(current))
                .with("isInRead", exists(READ, Sql.balanced("and", same)));
        session.execute(dialect.createWorkTable(MATCHED, unchanged, key));
        index(MATCHED);
        session.execute(SqlStatement.delete(READ, Optional.of(has(MATCHED, READ))));
        drop(MATCHED);
    }

    void append() {
        List<String> names = Lists.filter(staging.table().columnNames(), name -> !name.equals(Table.UNTIL.name()));
        session.execute(SqlStatement.insert(Sql.of("insert into {table} ({names}) select {names} from {read}")
                .with("table", staging.table())
                .with("names", Sql.names(names))
                .with("read", Sql.table(READ))));
    }

    Map<Long, Long> rowsByBatch(String read) {
        return StagedTable.rowsByBatch(session, read);
    }

    private long count(String name, Sql condition) {
        return session.number(Sql.of("select count(*) from {} where {}", Sql.table(name), condition));
    }

    private long countAll(String name) {
        return session.number(Sql.of("select count(*) from {}", Sql.table(name)));
    }

    private Sql isGone() {
        return Sql.of("not {} and not {}", has(KEYS, table), has(READ, table));
    }

    /** Whether the inner table has the key of the outer table's row. */
    private Sql has(String inner, String outer) {
        return exists(inner, sameKey(inner, outer));
    }

    private static Sql exists(String name, Sql condition) {
        return Sql.of("exists (select 1 from {} where {})", Sql.table(name), condition);
    }

    /** A timestamp that came without an offset is the same key as either instant. */
    private Sql sameKey(String left, String right) {
        List<Sql> equal = new ArrayList<>();
        for (Column part : identity()) {
            String test = key.contains(part) ? "{} = {}" : "coalesce({} - {}, 0) = 0";
            equal.add(Sql.of(test, column(left, part), column(right, part)));
        }
        return Sql.balanced("and", equal);
    }

    /** Not every engine takes an alias for the table that a statement changes. */
    private static Sql column(String table, Column column) {
        return Sql.of("{}.{}", Sql.table(table), Sql.name(column.name()));
    }
}
