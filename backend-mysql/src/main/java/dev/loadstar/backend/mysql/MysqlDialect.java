package dev.loadstar.backend.mysql;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlLexer.Rule;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.spi.backend.DeclaredColumn;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.ResultColumn;
import dev.loadstar.spi.backend.Update;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The SQL that MySQL and MariaDB share, under the settings of {@link MysqlSession}. */
final class MysqlDialect implements Dialect {
    static final SqlLexer LEXER = new SqlLexer(Rule.HASH_COMMENTS, Rule.BACKTICK_NAMES);

    private static final MysqlExpressions EXPRESSIONS = new MysqlExpressions();

    /** InnoDB's limits on an index: its columns, and its bytes, of which a character may take four. */
    private static final int MOST_KEY_PARTS = 16;

    private static final int LONGEST_KEY = 3072;

    /** The characters of a text that an index holds. Texts that share them are told apart by their rows. */
    private static final int LONGEST_PREFIX = 255;

    @Override
    public SqlLexer lexer() {
        return LEXER;
    }

    @Override
    public Sql render(Expression expression) {
        return EXPRESSIONS.render(expression);
    }

    @Override
    public String columnType(Type type) {
        return EXPRESSIONS.columnType(type);
    }

    @Override
    public Sql jsonString(Sql text) {
        return asText(Sql.of("json_quote({})", asText(text)));
    }

    @Override
    public Sql asText(Sql value) {
        return Sql.of("(cast({} as char character set utf8mb4) " + MysqlSession.COLLATE + ")", value);
    }

    @Override
    public Sql sameOrBothNull(Sql left, Sql right) {
        return Sql.of("{} <=> {}", left, right);
    }

    @Override
    public Sql differs(Sql left, Sql right) {
        return Sql.of("(not ({} <=> {}))", left, right);
    }

    @Override
    public Sql asInteger(Sql number) {
        return Sql.of("cast({} as signed)", number);
    }

    /** NULL is the least value here, so only an ascending key needs help. The value cannot be a column's position. */
    @Override
    public Sql sorted(Sql value, boolean descending) {
        return descending ? Sql.of("{} desc", value) : Sql.of("{} is null, {}", value, value);
    }

    @Override
    public Sql tableOptions(Table table) {
        return Sql.raw(" engine = InnoDB row_format = dynamic");
    }

    @Override
    public Altering altering() {
        return Altering.NOTHING;
    }

    /** A long text has no place in the table that a subquery is hashed into, so each row would run the subquery. */
    @Override
    public Sql inListOperand(Sql value, Type type) {
        return type.equals(Type.TEXT) ? Sql.of("cast(unhex(sha2({}, 256)) as binary(32))", value) : value;
    }

    /** The two servers spell VALUES differently. */
    @Override
    public Sql rows(List<String> columns, List<List<Sql>> rows) {
        List<Sql> selects = new ArrayList<>(
                rows.stream().map(row -> Sql.of("select {}", Sql.list(row))).toList());
        selects.set(
                0,
                Sql.of(
                        "select {}",
                        Sql.list(IntStream.range(0, columns.size())
                                .mapToObj(i -> Sql.of("{} as {}", rows.get(0).get(i), Sql.name(columns.get(i))))
                                .toList())));
        return Sql.join("\nunion all ", selects);
    }

    @Override
    public Sql computedOnce(Sql name, Sql select) {
        return Sql.of("{} as ({})", name, unmerged(select));
    }

    @Override
    public Sql detached(Sql select) {
        return Sql.of("select * from ({}) detached", unmerged(select));
    }

    /** A query with a limit is not merged into the one that reads it. */
    private static Sql unmerged(Sql select) {
        return Sql.of("select * from ({}) once limit 9223372036854775807", select);
    }

    /** In the form for one table, MariaDB runs a subquery again for each row. */
    @Override
    public SqlStatement delete(String table, Sql condition) {
        return SqlStatement.delete(Sql.of("delete {} from {} where {}", Sql.table(table), Sql.table(table), condition));
    }

    @Override
    public SqlStatement update(Update update) {
        return SqlStatement.update(Sql.of(
                "update {} d join {}\non {}\nset {}",
                Sql.table(update.table()),
                update.source(),
                update.condition(),
                update.assignments(column -> Sql.column("d", column))));
    }

    @Override
    public List<Sql> indexes(Table table) {
        List<Sql> lines = new ArrayList<>();
        if (table.kind() == Table.Kind.DIMENSION) {
            lines.add(Sql.of("primary key ({})", Sql.names(table.primaryKey())));
        }
        if (!table.naturalKey().isEmpty()) {
            lines.add(index(table.uniqueKey().stream().map(table::column).toList()));
        } else if (table.kind() == Table.Kind.DIMENSION) {
            // A junk dimension's members are looked up by all that they have.
            lines.add(index(table.columns().stream()
                    .filter(column -> !table.primaryKey().contains(column.name()))
                    .toList()));
        }
        return lines;
    }

    /** MariaDB hashes no character of a long text that has no index, so a join would compare every pair of rows. */
    private static Sql index(List<Column> key) {
        List<Column> parts = key.subList(0, Math.min(key.size(), MOST_KEY_PARTS));
        int prefix = Math.min(LONGEST_PREFIX, LONGEST_KEY / parts.size() / 4);
        return Sql.of(
                "index loadstar_key ({})",
                Sql.list(parts.stream()
                        .map(part -> Sql.of(
                                part.type().equals(Type.TEXT) ? "{}(" + prefix + ")" : "{}", Sql.name(part.name())))
                        .toList()));
    }

    /** A temporary table cannot be read twice in one of MySQL's queries. A text's type is stated, since a prefix must fit it. */
    @Override
    public SqlStatement createWorkTable(String name, Sql select, List<Column> key) {
        List<Sql> lines = key.stream()
                .filter(part -> part.type().equals(Type.TEXT))
                .map(part -> Sql.of("{} {}", Sql.name(part.name()), Sql.raw(columnType(Type.TEXT))))
                .toList();
        Sql definition = key.isEmpty()
                ? Sql.EMPTY
                : Sql.of(
                        " ({})",
                        Sql.list(Stream.concat(lines.stream(), Stream.of(index(key)))
                                .toList()));
        return SqlStatement.createAs(
                Verb.CREATE_WORK_TABLE,
                Sql.of("create table {}{} engine = InnoDB", Sql.table(name), definition),
                select);
    }

    @Override
    public SqlStatement createWorkView(String name, Sql select) {
        return SqlStatement.createView(name, select);
    }

    @Override
    public Optional<SqlStatement> indexBatches(String table, boolean isNew) {
        return Optional.of(SqlStatement.index(Sql.of(
                        "create index loadstar_batches on {} ({})", Sql.table(table), Sql.name(Table.BATCH.name()))))
                .filter(index -> isNew);
    }

    @Override
    public Optional<SqlStatement> analyze(String table) {
        return Optional.of(SqlStatement.of(Verb.ANALYZE, Sql.of("analyze table {}", Sql.table(table))));
    }

    /** A date may be zero, which means none, or partly zero, which only its text shows. A TIMESTAMP is an instant. */
    @Override
    public DeclaredColumn declared(ResultSet none, int index, Sql value) throws SQLException {
        ResultSetMetaData columns = none.getMetaData();
        Sql dated = Sql.of("case when {} not like '0000-00-00%' then {} end", asText(value), value);
        return switch (columns.getColumnTypeName(index)) {
            case "TIMESTAMP" -> DeclaredColumn.instant(dated);
            case "DATETIME" ->
                new DeclaredColumn(dated, Types.TIMESTAMP, Optional.of(Type.TIMESTAMP), DeclaredColumn.Nature.ORDERED);
            case "DATE" -> new DeclaredColumn(dated, Types.DATE, Optional.of(Type.DATE), DeclaredColumn.Nature.ORDERED);
            case "BIT" ->
                DeclaredColumn.loose(
                        Sql.of("cast({} as unsigned)", value),
                        Types.BIGINT,
                        columns.getPrecision(index) == 1 ? Type.BOOLEAN : Type.INTEGER);
            default -> Dialect.super.declared(none, index, value);
        };
    }

    /** The driver reports an unsigned BIGINT as it does a signed one. */
    @Override
    public Sql typedOrNull(ResultColumn column) {
        return column.jdbcType() == Types.BIGINT && column.declared().equals(Type.INTEGER)
                ? Sql.of(
                        "case when {} <= 9223372036854775807 then cast({} as signed) end",
                        column.value(),
                        column.value())
                : Dialect.super.typedOrNull(column);
    }

    @Override
    public Sql losslessText(ResultColumn column) {
        Sql value = column.value();
        if (column.jdbcType() == Types.DOUBLE && column.isExactNumber()) {
            return Sql.of("case when abs({}) < 1e15 then {} else {} end", value, fifteenDigits(value), asText(value));
        }
        if (column.jdbcType() == Types.BOOLEAN && column.declared().equals(Type.TEXT)) {
            return asText(Sql.of("case {} when 1 then 'true' when 0 then 'false' else {} end", value, value));
        }
        if (column.jdbcType() == Types.TIMESTAMP || column.jdbcType() == Types.TIME) {
            return Sql.of("replace({}, '.000000', '')", asText(value));
        }
        return column.declared().equals(Type.TEXT)
                ? Sql.raw(new LongTexts(EXPRESSIONS).checkedColumn(asText(value).toString()))
                : asText(value);
    }

    /** No function writes significant digits, so the shortest digits that read back are rounded as a decimal. */
    @Override
    public Sql fifteenDigits(Sql number) {
        Sql decimal = Sql.of("cast({} as decimal(65,30))", number);
        return Sql.of(
                "case when abs({}) < 1e-15 then {} else {} end",
                number,
                asText(number),
                asText(Sql.of(
                        "round({}, 45 - length(regexp_replace({}, '^[-0.]+|[.]', '')))", decimal, asText(decimal))));
    }
}
