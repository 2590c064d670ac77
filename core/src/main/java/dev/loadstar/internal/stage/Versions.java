package dev.loadstar.internal.stage;

import dev.loadstar.failure.Fault;
import dev.loadstar.failure.LoadstarException;
import dev.loadstar.internal.base.value.Values;
import dev.loadstar.internal.engine.Row;
import dev.loadstar.internal.engine.Session;
import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.expression.Expressions;
import dev.loadstar.internal.expression.time.Instants;
import dev.loadstar.internal.graph.Input;
import dev.loadstar.internal.graph.Staging;
import dev.loadstar.internal.plan.schema.TableDefinition;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.stage.scan.ReadFingerprint;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The SQL that merges a read into the versions that a watermarked source has staged. The staging table is only ever
 * scanned, with each of its rows looked up in a smaller table.
 */
final class Versions {
    static final String READ = "loadstar_read";
    static final String KEYS = "loadstar_read_keys";
    private static final String MATCHED = "loadstar_matched";
    private static final int MOST_SHOWN = 5;
    private static final Sql BATCH = Sql.name(Table.BATCH.name());
    private static final Sql UNTIL = Sql.name(Table.UNTIL.name());

    private final Session session;
    private final Dialect dialect;
    private final Staging staging;
    private final String table;
    private final List<Column> key;
    private final Sql keyNames;

    Versions(Session session, Staging staging) {
        this.session = session;
        this.staging = staging;
        dialect = session.backend().dialect();
        table = staging.table().name();
        key = staging.key().stream()
                .map(part -> new Column(part.column(), part.type()))
                .toList();
        keyNames = Sql.names(key.stream().map(Column::name).toList());
    }

    List<Column> key() {
        return key;
    }

    /** The key, and what tells apart two instants in it. */
    List<Column> identity() {
        return Stream.concat(key.stream(), staging.keyOffsets().stream()).toList();
    }

    void create(String name, List<Column> columns) {
        List<Column> all = Stream.concat(columns.stream(), Stream.of(Table.BATCH, Table.ROW))
                .toList();
        session.execute(TableDefinition.createTransient(
                new Table(
                        name,
                        Table.Kind.STAGING,
                        all,
                        List.of(),
                        key.stream().map(Column::name).toList(),
                        List.of()),
                dialect));
    }

    /** Makes a filled table quick to look keys up in. */
    void index(String name) {
        if (session.backend().capabilities().declaresKeys()) {
            session.execute(SqlStatement.index(
                    Sql.of("create index {} on {} ({})", Sql.name(name + "_key"), Sql.table(name), keyNames)));
        }
        dialect.analyze(name).ifPresent(session::execute);
    }

    void drop(String name) {
        session.execute(SqlStatement.dropTable(name));
    }

    /** Refuses a read in which a key is NULL or repeated, since no version of it would be the last. */
    void verifyKey(String read) {
        Sql isNull = Sql.balanced(
                "or",
                key.stream()
                        .map(part -> Sql.of("{} is null", Sql.name(part.name())))
                        .toList());
        List<Row> bad = session.query(
                Sql.of(
                        "select {}, count(*) from {} {} group by {} having count(*) > 1 or {} order by {} limit {}",
                        keyNames,
                        Sql.table(read),
                        Sql.name(Input.RELATION),
                        Sql.list(Stream.concat(
                                        Stream.of(keyNames),
                                        staging.keyOffsets().stream()
                                                .map(offset ->
                                                        dialect.render(Instants.passOf(Input.reference(offset)))))
                                .toList()),
                        isNull,
                        Sql.list(key.stream()
                                .map(part -> Sql.of("{} is not null, {}", Sql.name(part.name()), Sql.name(part.name())))
                                .toList()),
                        Sql.number(MOST_SHOWN)),
                Stream.concat(key.stream().map(Column::type), Stream.of(Type.INTEGER))
                        .toList());
        if (!bad.isEmpty()) {
            List<String> header = Stream.concat(key.stream().map(Column::name), Stream.of("rows"))
                    .toList();
            throw new LoadstarException(
                    Fault.DATA,
                    "Source '" + staging.name()
                            + "': its `key` is NULL or repeated in the rows just read, so nothing was staged:"
                            + Values.table(header, bad.stream().map(Row::values).toList())
                            + "\nCorrect the source, or add the columns to `key` that tell these rows apart.");
        }
    }

    /** Whether the source has keys that are neither in the read nor staged, as when a deleted row is put back as it was. */
    boolean missesKeys() {
        long unread = session.number(Sql.of("select count(*) from {} where not {}", Sql.table(KEYS), has(READ, KEYS)));
        return unread
                > session.number(Sql.of(
                        "select count(*) from {} where {} is null and {} and not {}",
                        Sql.table(table),
                        UNTIL,
                        has(KEYS, table),
                        has(READ, table)));
    }

    /** A column that has only been NULL can take any type. */
    boolean hasValues(Column column) {
        return session.number(Sql.of("select count({}) from {}", Sql.name(column.name()), Sql.table(table))) > 0;
    }

    /** How many staged rows a whole read does not give again: earlier versions, and keys that it lacks. */
    long unreadable(Table before) {
        if (!key.stream().allMatch(part -> before.columnNames().contains(part.name()))) {
            return session.number(Sql.of("select count(*) from {}", Sql.table(table)));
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
        long lost = session.number(Sql.of("select count({}) from {}", UNTIL, Sql.table(table)))
                + session.number(Sql.of(
                        "select count(*) from {} s where {} is null and not exists (select 1 from {} where {})",
                        Sql.table(table),
                        UNTIL,
                        Sql.table(MATCHED),
                        Sql.balanced("and", equal)));
        drop(MATCHED);
        return lost;
    }

    private Sql as(String relation, Column column, Type type) {
        return dialect.render(Expressions.cast(new Expression.Reference(relation, column.name(), column.type()), type));
    }

    /** Ends the last version of each key that the source no longer has, and returns their number. */
    long retire(long batch) {
        return session.execute(SqlStatement.update(Sql.of(
                "update {} set {} = {} where {} is null and not {} and not {}",
                Sql.table(table),
                UNTIL,
                Sql.number(batch),
                UNTIL,
                has(KEYS, table),
                has(READ, table))));
    }

    /** The keys that were in force once a batch was staged: all, or only those that the source no longer has. */
    long keysAsOf(long batch, boolean onlyGone) {
        return session.number(Sql.of(
                "select count(*) from {} where {} <= {} and ({} is null or {} > {}){}",
                Sql.table(table),
                BATCH,
                Sql.number(batch),
                UNTIL,
                UNTIL,
                Sql.number(batch),
                onlyGone ? Sql.of(" and not {} and not {}", has(KEYS, table), has(READ, table)) : Sql.EMPTY));
    }

    long keysRead() {
        return session.number(Sql.of("select count(*) from {}", Sql.table(KEYS)));
    }

    /** The rows of a read that an earlier one will have had, since they are not past its mark. */
    long notPast(String read, Optional<Object> mark) {
        Column column = staging.watermark().orElseThrow().column();
        Sql name = Sql.name(column.name());
        Sql condition = mark.map(last -> column.type().equals(Type.DATE) ? ((LocalDateTime) last).toLocalDate() : last)
                .map(last -> Sql.of(" where {} is null or {} <= {}", name, name, session.literal(last, column.type())))
                .orElse(Sql.EMPTY);
        return session.number(Sql.of("select count(*) from {}{}", Sql.table(read), condition));
    }

    /** Takes out of the read the rows that equal their key's last version. */
    void dropUnchanged() {
        List<Sql> same = new ArrayList<>(List.of(sameKey(READ, table)));
        staging.values().stream()
                .filter(column -> !key.contains(column))
                .forEach(column ->
                        same.add(Sql.of("({})", dialect.sameOrBothNull(column(READ, column), column(table, column)))));
        session.execute(dialect.createWorkTable(
                MATCHED,
                Sql.of(
                        "select {} from {} where {} is null and exists (select 1 from {} where {})",
                        Sql.names(identity().stream().map(Column::name).toList()),
                        Sql.table(table),
                        UNTIL,
                        Sql.table(READ),
                        Sql.balanced("and", same)),
                key));
        index(MATCHED);
        session.execute(SqlStatement.delete(Sql.of("delete from {} where {}", Sql.table(READ), has(MATCHED, READ))));
        drop(MATCHED);
    }

    /** Ends the last version of each key in the read, whose rows are of these batches. */
    void supersede(Set<Long> batches) {
        Sql until = batches.size() == 1
                ? Sql.number(batches.iterator().next())
                : Sql.of(
                        "(select {} from {} where {})",
                        column(READ, Table.BATCH),
                        Sql.table(READ),
                        sameKey(READ, table));
        session.execute(SqlStatement.update(Sql.of(
                "update {} set {} = {} where {} is null and {}",
                Sql.table(table),
                UNTIL,
                until,
                UNTIL,
                has(READ, table))));
    }

    void append() {
        Sql names = Sql.names(staging.table().columnNames().stream()
                .filter(name -> !name.equals(Table.UNTIL.name()))
                .toList());
        session.execute(SqlStatement.insert(
                Sql.of("insert into {} ({}) select {} from {}", Sql.table(table), names, names, Sql.table(READ))));
    }

    Map<Long, Long> rowsByBatch(String read) {
        Map<Long, Long> rows = new TreeMap<>();
        session.stream(
                Sql.of("select {}, count(*) from {} group by {}", BATCH, Sql.table(read), BATCH),
                List.of(Type.INTEGER, Type.INTEGER),
                row -> rows.put(row.number(0), row.number(1)));
        return rows;
    }

    private Sql has(String inner, String outer) {
        return Sql.of("exists (select 1 from {} where {})", Sql.table(inner), sameKey(inner, outer));
    }

    /** A timestamp that came without an offset is the same key as either instant. */
    private Sql sameKey(String left, String right) {
        return Sql.balanced(
                "and",
                identity().stream()
                        .map(part -> key.contains(part)
                                ? Sql.of("{} = {}", column(left, part), column(right, part))
                                : Sql.of("coalesce({} - {}, 0) = 0", column(left, part), column(right, part)))
                        .toList());
    }

    /** Not every engine takes an alias for the table that a statement changes. */
    private static Sql column(String table, Column column) {
        return Sql.of("{}.{}", Sql.table(table), Sql.name(column.name()));
    }
}
