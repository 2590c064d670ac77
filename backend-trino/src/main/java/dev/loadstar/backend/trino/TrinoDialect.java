package dev.loadstar.backend.trino;

import dev.loadstar.internal.expression.Expression;
import dev.loadstar.internal.sql.Sql;
import dev.loadstar.internal.sql.SqlLexer;
import dev.loadstar.internal.sql.SqlStatement;
import dev.loadstar.internal.sql.SqlStatement.Verb;
import dev.loadstar.spi.backend.DeclaredColumn;
import dev.loadstar.spi.backend.Dialect;
import dev.loadstar.spi.backend.ResultColumn;
import dev.loadstar.spi.backend.Update;
import dev.loadstar.type.Column;
import dev.loadstar.type.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.List;

/** Trino's SQL, in the types that Iceberg stores. */
final class TrinoDialect implements Dialect {
    static final SqlLexer LEXER = new SqlLexer();

    private static final TrinoExpressions EXPRESSIONS = new TrinoExpressions();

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
        return EXPRESSIONS.typeName(type);
    }

    @Override
    public Altering altering() {
        return Altering.NOTHING;
    }

    @Override
    public Sql asText(Sql value) {
        return Sql.of("cast({} as varchar)", value);
    }

    /** A filter that is a CASE is rewritten to ANDs, each of which is then tested as early as it can be. */
    @Override
    public Sql unsplitFilter(Sql condition) {
        return Sql.of("coalesce({}, false)", condition);
    }

    @Override
    public Sql computedOnce(Sql name, Sql select) {
        return Sql.of("{} as ({})", name, select);
    }

    @Override
    public SqlStatement update(Update update) {
        return SqlStatement.update(Sql.of(
                "merge into {} d using {}\non {}\nwhen matched then update set {}",
                Sql.table(update.table()),
                update.source(),
                update.condition(),
                update.assignments(Sql::name)));
    }

    @Override
    public SqlStatement createWorkTable(String name, Sql select, List<Column> key) {
        return SqlStatement.createAs(Verb.CREATE_WORK_TABLE, Sql.of("create table {}", Sql.table(name)), select);
    }

    @Override
    public SqlStatement createWorkView(String name, Sql select) {
        return SqlStatement.createView(name, select);
    }

    /** Only what must be escaped goes through Trino's JSON, which would also escape every emoji. */
    @Override
    public Sql jsonString(Sql text) {
        return Sql.of("""
                ('"' || regexp_replace({}, '(["\\\\\\x00-\\x1f])', _found -> \
                lower(regexp_extract(json_format(cast(_found[1] as json)), '"(.*)"', 1))) || '"')""", text);
    }

    /** IS NOT DISTINCT FROM cannot be hashed, so beside it stands an equality of texts that equal values share. */
    @Override
    public Sql sameOrBothNull(Sql left, Sql right) {
        return Sql.of("({} = {} and {} is not distinct from {})", digest(left), digest(right), left, right);
    }

    /** Without a zero's sign and the zeros that a wider scale adds. */
    private static Sql digest(Sql value) {
        return Sql.of("coalesce(trim(cast({} as varchar), '-0.'), '')", value);
    }

    @Override
    public DeclaredColumn declared(ResultSet none, int index, Sql value) throws SQLException {
        String name = none.getMetaData().getColumnTypeName(index);
        int code = none.getMetaData().getColumnType(index);
        return switch (code) {
            // Each value has a zone of its own, whose local time a cast would keep.
            case Types.TIMESTAMP_WITH_TIMEZONE ->
                DeclaredColumn.instant(Sql.of("cast({} at time zone 'UTC' as timestamp(9))", value));
            // The padding means nothing in Trino, and would break a lookup here.
            case Types.CHAR ->
                DeclaredColumn.loose(Sql.of("rtrim(cast({} as varchar), ' ')", value), Types.VARCHAR, Type.TEXT);
            case Types.ARRAY, Types.JAVA_OBJECT -> {
                if (name.equals("json")) {
                    yield DeclaredColumn.loose(Sql.of("json_format({})", value), Types.VARCHAR, Type.TEXT);
                }
                yield name.matches("uuid|ipaddress|interval .*")
                        ? DeclaredColumn.loose(value, code, Type.TEXT)
                        : DeclaredColumn.opaque(value, code);
            }
            default -> Dialect.super.declared(none, index, value);
        };
    }

    @Override
    public Sql losslessText(ResultColumn column) {
        Sql value = column.value();
        Sql text = Sql.of("cast({} as varchar)", value);
        return switch (column.jdbcType()) {
            // The cast writes every number with an exponent.
            case Types.DOUBLE, Types.REAL -> {
                // JSON has NaN and infinity in quotes.
                Sql shortest = Sql.of("replace(json_format(cast({} as json)), '\"', '')", value);
                yield column.jdbcType() == Types.DOUBLE && column.isExactNumber()
                        ? Sql.of("case when abs({}) < 1e15 then {} else {} end", value, fifteenDigits(value), shortest)
                        : shortest;
            }
            // The cast writes as many places as the type has.
            case Types.TIME, Types.TIMESTAMP -> Sql.of("regexp_replace({}, '[.]0+$|([.][0-9]*[1-9])0+$', '$1')", text);
            default -> text;
        };
    }

    @Override
    public Sql fifteenDigits(Sql number) {
        return Sql.of("case when {} is not null then format('%.14e', {}) end", number, number);
    }
}
