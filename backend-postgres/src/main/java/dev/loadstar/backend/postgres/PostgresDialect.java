package dev.loadstar.backend.postgres;

import dev.loadstar.internal.sql.Construct;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlLexer.Rule;
import dev.loadstar.internal.sql.Template;
import dev.loadstar.internal.sql.Templates;
import dev.loadstar.spi.backend.DeclaredColumn;
import dev.loadstar.spi.backend.ResultColumn;
import dev.loadstar.spi.support.BaseDialect;
import dev.loadstar.sql.Table;
import dev.loadstar.type.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** PostgreSQL's SQL. Facts are partitioned by run, for {@link PartitionPublication}. */
final class PostgresDialect extends BaseDialect {
    static final SqlLexer LEXER = new SqlLexer(Rule.NESTED_COMMENTS, Rule.DOLLAR_QUOTES, Rule.ESCAPE_STRINGS);

    static final Templates TEMPLATES = Templates.USUAL
            // OFFSET keeps the planner from copying the value back into each place that uses it.
            .with(Template.BIND, "(select {body} from (select {value} as v offset 0) as {name})")
            .with(Template.OPAQUE, "(select {value})")
            .with(Template.FENCED, "{select}\noffset 0")
            // Of doubles, the server's own formula leaves noise where all values are equal.
            .with(
                    Template.STDDEV,
                    "cast(stddev_samp(cast(cast({number} as text) as numeric)){over} as double precision)")
            .with(Template.COLLATED, "({text} collate \"C\")")
            .with(Template.FINDS, "({text} ~ {pattern})")
            .with(Template.MD5, "(md5({text}) collate \"C\")")
            .with(Template.SHA256, "(encode(sha256(convert_to({text}, 'UTF8')), 'hex') collate \"C\")")
            .with(Template.TRIM, "btrim({text}, {characters})")
            .with(Template.STRPOS, "cast(strpos({text}, {part}) as {type})")
            .with(Template.SCIENTIFIC, "to_char({number}, '9.{nines}EEEE')")
            .with(Template.JSON_STRING, "cast(to_json(cast({text} as text)) as text)")
            // IS NOT DISTINCT FROM cannot be hashed. Arrays can, and they compare NULLs as equal.
            .with(Template.SAME_OR_BOTH_NULL, "array[{left}] = array[{right}]")
            // The cast gives 15 digits, as the server's DBL_DIG says.
            .with(Template.FIFTEEN_DIGITS, "cast(cast({number} as numeric) as text)")
            // An unlogged table is in no publication, so no subscriber is asked for it.
            .with(Template.CREATE_TRANSIENT, "create unlogged table")
            .with(Template.PROBE, "{keys} k cross join lateral (select * from {table} t where {condition} offset 0) t")
            // An entry has room for 2,700 bytes: four such parts, of four bytes for each character.
            .with(Template.INDEXED_TEXT, "left({text}, 150)")
            .with(Template.ANALYZE, "analyze {table}");

    PostgresDialect() {
        super(LEXER, new PostgresExpressions());
    }

    /** It expects one row of a filtered anti join, and then reads the next table again for each. */
    @Override
    public Set<Construct> constructs() {
        return EnumSet.complementOf(EnumSet.of(Construct.FILTERED_SEMI_JOIN));
    }

    @Override
    public String columnType(Type type) {
        return type.equals(Type.TEXT) ? "text collate \"C\"" : super.columnType(type);
    }

    @Override
    public Sql tableOptions(Table table) {
        return table.kind() == Table.Kind.FACT
                ? Sql.of(" partition by range ({})", Sql.name(Table.RUN.name()))
                : Sql.EMPTY;
    }

    /** The key of a partitioned table must hold the column that it is partitioned by. */
    @Override
    public List<String> primaryKey(Table table) {
        return table.kind() == Table.Kind.FACT && !table.primaryKey().isEmpty()
                ? Stream.concat(table.primaryKey().stream(), Stream.of(Table.RUN.name()))
                        .toList()
                : table.primaryKey();
    }

    @Override
    public boolean findsRowsByIndex() {
        return true;
    }

    /** The driver calls money a double, and its text has a currency's sign. */
    @Override
    public DeclaredColumn declared(ResultSet none, int index, Sql value) throws SQLException {
        return none.getMetaData().getColumnTypeName(index).equals("money")
                ? DeclaredColumn.decimal(Sql.of("cast({} as numeric)", value), Types.NUMERIC, 0, 0)
                : super.declared(none, index, value);
    }

    @Override
    public Sql losslessText(ResultColumn column) {
        return fill(Template.COLLATED, super.losslessText(column));
    }
}
