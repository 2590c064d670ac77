package dev.loadstar.backend.mysql;

import dev.loadstar.internal.base.Lists;
import dev.loadstar.internal.sql.Construct;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlLexer.Rule;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.internal.sql.Templates;
import dev.loadstar.spi.backend.DeclaredColumn;
import dev.loadstar.spi.backend.ResultColumn;
import dev.loadstar.spi.support.BaseDialect;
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
import java.util.Set;
import java.util.stream.Stream;

/** The SQL that MySQL and MariaDB share, under the settings of {@link MysqlSession}. */
final class MysqlDialect extends BaseDialect {
    static final SqlLexer LEXER = new SqlLexer(Rule.HASH_COMMENTS, Rule.BACKTICK_NAMES);

    static final Templates TEMPLATES = Templates.USUAL
            .with(Template.VARIABLE, "{name}")
            .with(Template.OPAQUE, "case when " + MysqlExpressions.OPAQUE + " then {value} end")
            // An overflow is an error in every statement, and its message quotes the sum.
            .with(Template.FAIL, "9223372036854775807 + length({message})")
            .with(Template.COLLATED, "({text} " + MysqlSession.COLLATE + ")")
            // The server computes the value twice. Spelled out, the renderer can count that.
            .with(Template.NULLIF, "case when {value} = {unwanted} then null else {value} end")
            .with(Template.DISTINCT, "(not ({left} <=> {right}))")
            // Otherwise MariaDB sorts the groups, for which many texts are too wide.
            .with(Template.GROUP_BY, "group by {keys} " + MysqlSession.onMariaDb("order by null"))
            .with(Template.LENGTH, "cast(char_length({text}) as {type})")
            .with(Template.MATCHES, "({text} regexp '^(?:{pattern})\\z')")
            .with(Template.MD5, toText("md5({text})"))
            .with(Template.SHA256, toText("sha2({text}, 256)"))
            .with(Template.SMALL_INTEGER, "{integer}")
            .with(Template.INTEGER_DIVISION, "({dividend} div {divisor})")
            .with(Template.SHARE, "((cast({a} as decimal(38,0)) * {b}) div {c})")
            .with(Template.ORDERED_JOIN, "straight_join")
            .with(Template.PROBE, "{keys} k straight_join {table} t on {condition}")
            .with(Template.IS_INFINITE, "false")
            // The cast drops the result's fixed number of places, by which the server would compare and write it.
            .with(Template.TOWARD_ZERO, "cast(truncate({number}, 0) as double)")
            .with(Template.ROUND_AS_WRITTEN, "cast(cast({number} as decimal(65,{places})) as double)")
            .with(Template.TIME_AT, "cast(" + MysqlDates.EPOCH + " + interval ({micros}) microsecond as time(6))")
            .with(Template.FIRST_OF_MONTH, "(date '0001-01-01' + interval ({year} * 12 + {month} - 13) month)")
            .with(Template.JSON_STRING, toText("json_quote(" + toText("{text}") + ")"))
            .with(Template.AS_TEXT, toText("{value}"))
            .with(Template.AS_INTEGER, "cast({number} as signed)")
            .with(Template.FIFTEEN_DIGITS, significantDigits())
            .with(Template.SAME_OR_BOTH_NULL, "{left} <=> {right}")
            .with(Template.DIFFERS, "(not ({left} <=> {right}))")
            // NULL is the least value here. The value cannot be a column's position.
            .with(Template.ASCENDING, "{value} is null, {value}")
            .with(Template.DESCENDING, "{value} desc")
            // A subquery of long texts cannot be hashed, so it would run again for each row.
            .with(Template.TEXT_IN_LIST, "cast(unhex(sha2({text}, 256)) as binary(32))")
            // A query with a limit is not merged into the one that reads it.
            .with(Template.COMPUTED_ONCE, "{name} as (select * from ({select}) once limit 9223372036854775807)")
            .with(Template.DETACHED, "select * from (select * from ({select}) once limit 9223372036854775807) detached")
            // In the form for one table, MariaDB runs a subquery again for each row.
            .with(Template.DELETE, "delete {table} from {table} where {condition}")
            .with(Template.UPDATE, "update {table} d join {source}\non {condition}\nset {qualified}")
            .with(Template.CREATE_WORK_VIEW, "create view {view}")
            .with(Template.ANALYZE, "analyze table {table}");

    private static final MysqlExpressions EXPRESSIONS = new MysqlExpressions();

    /** InnoDB's limits on an index: its columns, and its bytes, of which a character may take four. */
    private static final int MOST_KEY_PARTS = 16;

    private static final int LONGEST_KEY = 3072;

    /** The characters of a text that an index holds. Texts that share them are told apart by their rows. */
    private static final int LONGEST_PREFIX = 255;

    MysqlDialect() {
        super(LEXER, EXPRESSIONS);
    }

    @Override
    public String columnType(Type type) {
        return EXPRESSIONS.columnType(type);
    }

    private static String toText(String value) {
        return "(cast(" + value + " as char character set utf8mb4) " + MysqlSession.COLLATE + ")";
    }

    @Override
    public Sql tableOptions(Table table) {
        return Sql.raw(" engine = InnoDB row_format = dynamic");
    }

    @Override
    public Altering altering() {
        return Altering.NOTHING;
    }

    @Override
    public Set<Construct> constructs() {
        return Set.of(Construct.FAILING_WINDOW_KEYS);
    }

    /**
     * MariaDB sorts only once for two windows if the keys of a third begin both of theirs, even where the two differ. So each
     * begins with a key of its own, in which all rows agree.
     */
    @Override
    public Sql partitionBy(List<Sql> keys) {
        return keys.isEmpty()
                ? Sql.raw(MysqlSession.onMariaDb("partition by " + MysqlExpressions.OPAQUE))
                : Sql.of(
                        "partition by {} {}",
                        Sql.raw(MysqlSession.onMariaDb(MysqlExpressions.OPAQUE + ",")),
                        Sql.list(keys));
    }

    /** The two servers spell VALUES differently. */
    @Override
    public Sql rows(List<String> columns, List<List<Sql>> rows) {
        List<Sql> named = Lists.generate(
                columns.size(), i -> Sql.of("{} as {}", rows.get(0).get(i), Sql.name(columns.get(i))));
        return Sql.join(
                "\nunion all ",
                Stream.concat(Stream.of(named), rows.stream().skip(1))
                        .map(row -> Sql.of("select {}", Sql.list(row)))
                        .toList());
    }

    @Override
    public List<Sql> indexes(Table table) {
        List<Sql> lines = new ArrayList<>();
        if (table.kind() == Table.Kind.DIMENSION) {
            lines.add(Sql.of("primary key ({})", Sql.names(table.primaryKey())));
        }
        if (!table.naturalKey().isEmpty()) {
            lines.add(index(Lists.map(table.uniqueKey(), table::column)));
        } else if (table.kind() == Table.Kind.DIMENSION) {
            // A junk dimension's members are looked up by all that they have.
            lines.add(index(
                    Lists.filter(table.columns(), column -> !table.primaryKey().contains(column.name()))));
        }
        return lines;
    }

    /** MariaDB hashes no character of a long text that has no index, so a join would compare every pair of rows. */
    private Sql index(List<Column> key) {
        return Sql.of("index loadstar_key ({})", Sql.list(indexParts(key)));
    }

    @Override
    public List<Sql> indexParts(List<Column> columns) {
        List<Column> parts = columns.subList(0, Math.min(columns.size(), MOST_KEY_PARTS));
        int prefix = Math.min(LONGEST_PREFIX, LONGEST_KEY / parts.size() / 4);
        return Lists.map(
                parts,
                part -> Sql.of(part.type().equals(Type.TEXT) ? "{}(" + prefix + ")" : "{}", Sql.name(part.name())));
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
    public boolean findsRowsByIndex() {
        return true;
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
            default -> super.declared(none, index, value);
        };
    }

    /** The driver reports an unsigned BIGINT as it does a signed one. */
    @Override
    public Sql typedOrNull(ResultColumn column) {
        return column.jdbcType() == Types.BIGINT && column.declared().equals(Type.INTEGER)
                ? Sql.of("case when {value} <= 9223372036854775807 then cast({value} as signed) end")
                        .with("value", column.value())
                : super.typedOrNull(column);
    }

    @Override
    public Sql losslessText(ResultColumn column) {
        Sql value = column.value();
        if (column.jdbcType() == Types.DOUBLE && column.isExactNumber()) {
            return losslessText(column, asText(value));
        }
        if (column.jdbcType() == Types.BOOLEAN && column.declared().equals(Type.TEXT)) {
            return asText(Sql.of("case {value} when 1 then 'true' when 0 then 'false' else {value} end")
                    .with("value", value));
        }
        if (column.jdbcType() == Types.TIMESTAMP || column.jdbcType() == Types.TIME) {
            return Sql.of("replace({}, '.000000', '')", asText(value));
        }
        return column.declared().equals(Type.TEXT)
                ? Sql.raw(new LongTexts(EXPRESSIONS).checkedColumn(asText(value).toString()))
                : asText(value);
    }

    /** No function writes significant digits, so the shortest digits that read back are rounded as a decimal. */
    private static String significantDigits() {
        String decimal = "cast({number} as decimal(65,30))";
        String rounded =
                "round(" + decimal + ", 45 - length(regexp_replace(" + toText(decimal) + ", '^[-0.]+|[.]', '')))";
        return "case when abs({number}) < 1e-15 then " + toText("{number}") + " else " + toText(rounded) + " end";
    }
}
